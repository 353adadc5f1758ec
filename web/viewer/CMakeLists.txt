# The element: its program, cut into what a first picture needs and the rest, and its scripts, bundled.

add_executable(viewer camera.c device.c models.c numbers.c shot_fields.c views.c)
set_target_properties(viewer PROPERTIES OUTPUT_NAME program RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                                        LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/glue.js)
# It is optimised once it has been cut, since inlining would tie what is rarely run to its callers. As libraries, these
# options come after the library's own, and so win.
target_link_libraries(viewer PRIVATE diorama::diorama -O1 -sASSERTIONS=0 -sASYNCIFY=0 -sEXIT_RUNTIME=0 --no-entry
                      -sINCOMING_MODULE_JS_API=canvas,instantiateWasm --js-library=${CMAKE_CURRENT_SOURCE_DIR}/glue.js
                      -sEXPORTED_RUNTIME_METHODS=HEAPU8,HEAPF32,HEAPF64,ccall,dioObjects -sFILESYSTEM=0 -sMALLOC=emmalloc
                      -lc_optz -Wl,--emit-relocs,--wrap=strtod)
# Emscripten makes that small libc by itself only for a link with -Oz.
add_custom_command(TARGET viewer PRE_LINK COMMAND ${EMSCRIPTEN_ROOT_PATH}/embuilder build libc_optz)

find_program(NODE node REQUIRED)
find_path(BINARYEN wasm-split HINTS $ENV{EM_BINARYEN_ROOT}/bin NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(web ${PROJECT_SOURCE_DIR}/web)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.wgsl)
file(GLOB scripts CONFIGURE_DEPENDS ${web}/*.js ${web}/package/* ${web}/tools/*.js *.js *.css)

add_custom_command(OUTPUT ${site}/viewer/program.wasm ${site}/viewer/rest.wasm VERBATIM
                   DEPENDS viewer ${shaders} engine.js view.js ${web}/tools/split.js ${web}/tools/dry_run.js
                           ${web}/tools/sample_models.js ${web}/tools/wasm_data.js
                   COMMAND ${NODE} ${web}/tools/split.js ${CMAKE_CURRENT_BINARY_DIR} ${site}/viewer ${BINARYEN})
add_custom_command(OUTPUT ${site}/diorama-viewer.js VERBATIM
                   DEPENDS ${scripts} ${site}/viewer/program.wasm translator 3mf_reader fbx_reader ply_reader usd_reader
                   COMMAND ${NODE} ${web}/tools/bundle.js ${CMAKE_CURRENT_BINARY_DIR} ${site}
                           ${PROJECT_BINARY_DIR}/package ${PROJECT_VERSION})
add_custom_target(element ALL DEPENDS ${site}/diorama-viewer.js)
