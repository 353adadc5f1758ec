# The static site that `make web` builds into build/web/site.

set(site ${PROJECT_BINARY_DIR}/site)
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.html *.js examples/*.js)
list(REMOVE_ITEM pages diorama-viewer.js eslint.config.js parts.js)
foreach(name IN LISTS pages)
  configure_file(${name} ${site}/${name} COPYONLY)
endforeach()

# The makers' own decoders, from npm. Draco's script runs in a browser whatever its name, but is not a module, and
# bundlers would look for the modules of Node that it names.
set(packages ${CMAKE_CURRENT_SOURCE_DIR}/node_modules)
configure_file(${packages}/meshoptimizer/meshopt_decoder.mjs ${site}/decoders/meshopt.js COPYONLY)
configure_file(${packages}/draco3d/draco_decoder.wasm ${site}/decoders/draco.wasm COPYONLY)
file(READ ${packages}/draco3d/draco_decoder_nodejs.js draco)
string(REGEX REPLACE "require\\([^)]*\\)" "null" draco "${draco}")
string(REGEX REPLACE "\"object\"===typeof exports&&[^\n]*" "" draco "${draco}") # bundlers warn of CommonJS
file(WRITE ${site}/decoders/draco.js "// Draco, by Google, under the Apache License 2.0.\n${draco}export default DracoDecoderModule;\n")

add_subdirectory(readers)
add_subdirectory(viewer)

# Cargo knows when it is up to date. Its output is kept beside the toolchain, because it takes long and never varies.
set(translator_build ${PROJECT_SOURCE_DIR}/.deps/naga)
add_custom_target(translator ALL VERBATIM
                  COMMAND cargo build --quiet --locked --release --target wasm32-unknown-unknown --target-dir ${translator_build}
                  COMMAND ${CMAKE_COMMAND} -E copy_if_different
                          ${translator_build}/wasm32-unknown-unknown/release/translator.wasm ${site}/translator.wasm
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/src/gpu/backend/gles/naga)

block()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${site}/examples)
  add_link_options(-sFILESYSTEM=0)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
  get_property(programs DIRECTORY ${PROJECT_SOURCE_DIR}/examples PROPERTY BUILDSYSTEM_TARGETS)
  list(REMOVE_ITEM programs example_runner)
  foreach(name IN LISTS programs)
    # The smallest download takes four times as long to link, so only the example that is measured has it.
    target_link_options(${name} PRIVATE $<IF:$<STREQUAL:${name},crate>,-Oz,-O1> -sASSERTIONS=0)
    set(needs "")
    if(name MATCHES "^(nine_cubes|particles)$")
      set(needs "needs WebGPU")
    endif()
    configure_file(examples/example.html.in ${site}/examples/${name}.html @ONLY)
    string(APPEND links "<li><a href=\"${name}.html\">${name} <small>${needs}</small></a></li>")
  endforeach()
  configure_file(examples/index.html.in ${site}/examples/index.html @ONLY)
endblock()
