# Compiles a file's bytes into a target, as the array `name` and its length `name_size`.
function(dio_embed_file target file name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes ${bytes})
  file(CONFIGURE OUTPUT ${name}.c CONTENT "#include <stddef.h>\n
const unsigned char ${name}[] = {${bytes}};
const size_t ${name}_size = sizeof ${name};\n")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
endfunction()
