set_property(SOURCE test_compressed_maps.c PROPERTY COMPILE_DEFINITIONS PICTURES="${PROJECT_SOURCE_DIR}/tests/image/fixtures/")
dio_add_cmocka_tests(ALSO_ON_GLES LIBRARIES test_gpu_support)

# With more than WebGPU's least storage buffers, materials and morph targets are kept in another way.
foreach(name geometry retention sharing)
  dio_add_test(render.${name}.all_limits COMMAND render_${name} ENVIRONMENT DIORAMA_TEST_ALL_LIMITS=1)
endforeach()

if(TARGET diorama-cli AND Python3_Interpreter_FOUND)
  dio_add_test(render.agreement COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/agreement.py LABELS long)
  dio_add_test(render.fidelity COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/fidelity.py LABELS unsanitized)
endif()

if(NOT LINUX)
  return()
endif()
# On OpenGL ES these spend a minute compiling shaders that the other suites mostly have.
foreach(name culling decals exposure fog histories maps output particles probes rest sky temporal transparency
             triangles user_passes)
  set_property(TEST render.${name}.gles APPEND PROPERTY LABELS long)
endforeach()
