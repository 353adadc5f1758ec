# What only Windows has. `make test-windows` runs these under Wine.
if(NOT WIN32)
  return()
endif()
dio_add_cmocka_tests(LIBRARIES diorama::diorama gltf_helpers)

# Direct3D 12 gives the pictures that Vulkan does. Wine 8's has two faults, and the tests that meet them are left out: it
# clears every layer of an array when told to clear the first, and it ignores the constants of an indirect draw.
if(CMAKE_CROSSCOMPILING)
  set(gpu_draws_filters * an_effect_writes_depth_to_a_target_without_colour)
  set(render_maps_filters * a_material_with_every_map_equals_one_with_their_products)
  set(gpu_compute_filters * a_compute_gives_a_draw_its_counts)
endif()
foreach(suite gpu_draws gpu_compute render_lights render_maps render_deferred trace_rays)
  dio_add_test(direct3d.${suite} COMMAND ${suite} ${${suite}_filters} ENVIRONMENT DIORAMA_TEST_BACKEND=d3d12
               WINEDLLOVERRIDES=d3dcompiler_47=n)
endforeach()

if(CMAKE_CROSSCOMPILING AND DIORAMA_BUNDLE_FROM AND Python3_Interpreter_FOUND)
  dio_add_test(windows.package COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_package.py
               ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
                           DIORAMA_ZIP=${PROJECT_BINARY_DIR}/diorama-${PROJECT_VERSION}-windows-x86_64.zip)
endif()
