# The native programs that `make test-web` needs. The browser's are in Suites.cmake.

add_executable(list_shaders EXCLUDE_FROM_ALL list_shaders.c)
set_target_properties(list_shaders PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(list_shaders PRIVATE diorama::diorama test_support)
target_link_options(list_shaders PRIVATE -Wl,--wrap=dio_wgsl_reflect)

# For Direct3D and Metal, which no test here can run in full.
dio_add_test(shaders.translate LABELS long COMMAND ${PROJECT_SOURCE_DIR}/tests/translate/run.sh ${PROJECT_BINARY_DIR} ${CMAKE_COMMAND})
