if(NOT Python3_Interpreter_FOUND)
  return()
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# Writes the first C sample of a page that begins with `start` into `file`, as it stands there.
function(extract_sample page start file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${page})
  file(READ ${PROJECT_SOURCE_DIR}/${page} text)
  string(REGEX MATCH "```c\n(${start}[^`]*)```" found "${text}")
  file(CONFIGURE OUTPUT ${file} CONTENT "@CMAKE_MATCH_1@" @ONLY)
endfunction()

# A third argument says how the sample begins, if it is not the page's first.
function(add_page_program name page)
  extract_sample(${page} "${ARGN}" ${name}.c)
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

if(TARGET diorama::window AND CMAKE_SYSTEM_NAME STREQUAL "Linux") # which the guide is written for
  extract_sample(docs/guide-game.md "// level.h" level.h)
  add_page_program(guide_picture docs/guide-game.md "// picture.c")
  add_page_program(guide_game docs/guide-game.md "// game.c")
  foreach(name guide_picture guide_game)
    target_link_libraries(${name} PRIVATE diorama::window m)
    target_compile_options(${name} PRIVATE -Wno-conversion -Wno-sign-conversion) # casts would clutter the guide
  endforeach()
  dio_add_test(manual.game_guide COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_game_guide.py
               LABELS unsanitized ENVIRONMENT GUIDE_PICTURE=$<TARGET_FILE:guide_picture>
                                              GUIDE_GAME=$<TARGET_FILE:guide_game> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
endif()

add_executable(compile_wgsl compile_wgsl.c)
target_link_libraries(compile_wgsl PRIVATE diorama::diorama)
dio_add_test(manual.pages COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_pages.py LABELS unsanitized
             ENVIRONMENT COMPILER=${CMAKE_C_COMPILER} COMPILE_WGSL=$<TARGET_FILE:compile_wgsl>
                         WEBGPU_INCLUDE_DIR=${WGPU_INCLUDE_DIR})
