if(NOT Python3_Interpreter_FOUND)
  return()
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# The first C sample of a page, built as it stands there.
function(add_page_program name page)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${page})
  file(READ ${PROJECT_SOURCE_DIR}/${page} text)
  string(REGEX MATCH "```c\n([^`]*)```" found "${text}")
  file(CONFIGURE OUTPUT ${name}.c CONTENT "@CMAKE_MATCH_1@" @ONLY)
  add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  target_link_libraries(${name} PRIVATE diorama::diorama)
endfunction()
add_page_program(readme_program README.md)
add_page_program(renderer_program docs/renderers.md)
if(TARGET diorama-cli)
  dio_add_test(manual.program COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_program.py
               ENVIRONMENT README_PROGRAM=$<TARGET_FILE:readme_program> RENDERER_PROGRAM=$<TARGET_FILE:renderer_program>
                           DIORAMA=$<TARGET_FILE:diorama-cli> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
endif()

add_executable(compile_wgsl compile_wgsl.c)
target_link_libraries(compile_wgsl PRIVATE diorama::diorama)
dio_add_test(manual.pages COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_pages.py LABELS unsanitized
             ENVIRONMENT COMPILER=${CMAKE_C_COMPILER} COMPILE_WGSL=$<TARGET_FILE:compile_wgsl>
                         WEBGPU_INCLUDE_DIR=${WGPU_INCLUDE_DIR})
