# The viewer's program: the library's viewer on a canvas, under the exports that engine.js calls.

add_executable(viewer exports.c screen.c shot_fields.c)
set_target_properties(viewer PROPERTIES OUTPUT_NAME program RUNTIME_OUTPUT_DIRECTORY ${site}/viewer)
target_link_libraries(viewer PRIVATE diorama::window)
target_link_options(viewer PRIVATE --no-entry -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,ccall)
