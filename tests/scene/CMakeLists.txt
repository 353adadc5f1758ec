dio_add_cmocka_tests()

# A plain program, so that it also builds for Arm, where there is no cmocka.
add_executable(scene_kernels kernels/compare.c)
set_target_properties(scene_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_include_directories(scene_kernels PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(scene_kernels PRIVATE diorama::scene)
dio_add_test(scene.kernels COMMAND scene_kernels)
dio_add_test(scene.kernels.neon COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kernels/on_arm.sh ${CMAKE_CURRENT_BINARY_DIR}
             LABELS unsanitized)

if(NOT WIN32)
  file(GLOB conformance_sources CONFIGURE_DEPENDS conformance/*.c)
  add_executable(dio-conformance ${conformance_sources})
  target_link_libraries(dio-conformance PRIVATE diorama::scene)
endif()
if(Python3_FOUND AND NOT WIN32)
  dio_add_test(scene.conformance COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/conformance/check.py)
endif()
