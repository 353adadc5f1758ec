if(NOT Python3_Interpreter_FOUND)
  return()
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# The README's program, built as it stands there.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
string(REGEX REPLACE ".*```c\n([^`]*)```.*" "\\1" program "${readme}")
file(CONFIGURE OUTPUT program.c CONTENT "@program@" @ONLY)
add_executable(readme_program ${CMAKE_CURRENT_BINARY_DIR}/program.c)
target_link_libraries(readme_program PRIVATE diorama::diorama)
dio_add_test(manual.program COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_program.py
             ENVIRONMENT PROGRAM=$<TARGET_FILE:readme_program> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)

add_executable(compile_wgsl compile_wgsl.c)
target_link_libraries(compile_wgsl PRIVATE diorama::diorama)
dio_add_test(manual.pages COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_pages.py LABELS unsanitized
             ENVIRONMENT COMPILER=${CMAKE_C_COMPILER} COMPILE_WGSL=$<TARGET_FILE:compile_wgsl>
                         WEBGPU_INCLUDE_DIR=${WGPU_INCLUDE_DIR})
