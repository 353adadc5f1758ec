# What only Windows has. `make test-windows` runs these under Wine.
if(NOT WIN32)
  return()
endif()
dio_add_cmocka_tests(LIBRARIES diorama::diorama gltf_helpers)

# Direct3D 12 gives the pictures that Vulkan does.
foreach(suite gpu_draws gpu_compute render_lights render_maps render_deferred trace_rays)
  dio_add_test(direct3d.${suite} COMMAND ${suite} ENVIRONMENT DIORAMA_TEST_BACKEND=d3d12
               WINEDLLOVERRIDES=d3dcompiler_47=n)
endforeach()

if(CMAKE_CROSSCOMPILING AND DIORAMA_BUNDLE_FROM AND Python3_Interpreter_FOUND)
  dio_add_test(windows.package COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_package.py
               ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
                           DIORAMA_ZIP=${PROJECT_BINARY_DIR}/diorama-${PROJECT_VERSION}-windows-x86_64.zip)
endif()
