if(APPLE) # whose linker cannot wrap a function
  return()
endif()
dio_add_cmocka_tests(LIBRARIES test_gpu_support wgpu::native POSIX_ONLY process sizes large_files large_scenes)
target_compile_definitions(reliability_helpers
                           PUBLIC SHOWCASE_MODEL="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds/gltf/everything-1.glb")
target_link_options(reliability_failures PRIVATE -Wl,--wrap=dio_wgsl_link,--wrap=dio_wgsl_reflect) # see shader_cache.h

# What `make sanitize-threads` builds. The driver is not instrumented, so its own locking cannot be judged.
if(DIORAMA_SANITIZE STREQUAL thread)
  add_custom_target(threaded DEPENDS reliability_threads diorama-cli)
  dio_add_test(reliability.threaded_command COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/threaded_command.py
               ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
                           TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1)
endif()
