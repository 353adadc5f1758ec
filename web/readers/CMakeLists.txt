# The readers that a page fetches on demand, as side modules in site/decoders. src/formats/browser/readers.c lists the
# functions of the program that they may call.

set(DIORAMA_UFBX_DIR ${PROJECT_SOURCE_DIR}/.deps/env/share/ufbx CACHE PATH "Holds ufbx.c and ufbx.h")
set(formats ${PROJECT_SOURCE_DIR}/src/formats)
add_compile_options(-fPIC -Os -Wno-conversion)
include_directories(${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)

file(GLOB parts CONFIGURE_DEPENDS ${formats}/parts/*.c)
add_library(reader_parts STATIC ${parts})

# The further arguments are its folders of src/formats.
function(dio_add_reader name)
  list(TRANSFORM ARGN REPLACE ".+" "${formats}/\\0/*.c" OUTPUT_VARIABLE patterns)
  list(TRANSFORM ARGN PREPEND LINKER:--export=dio_read_ OUTPUT_VARIABLE exports)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_executable(${name}_reader ${sources})
  target_link_libraries(${name}_reader PRIVATE reader_parts)
  set_target_properties(${name}_reader PROPERTIES OUTPUT_NAME ${name} SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${site}/decoders
                        LINK_OPTIONS "-sSIDE_MODULE=2;-O1;-Wno-version-check;LINKER:--strip-debug;${exports}")
endfunction()

dio_add_reader(ply ply)
dio_add_reader(usd usd)

dio_add_reader(fbx fbx obj)
add_library(ufbx STATIC ${DIORAMA_UFBX_DIR}/ufbx.c)
target_compile_options(ufbx PRIVATE -w)
target_compile_definitions(ufbx PRIVATE NDEBUG UFBX_MINIMAL UFBX_ENABLE_FORMAT_OBJ UFBX_ENABLE_ANIMATION_BAKING UFBX_NO_STDIO)
target_include_directories(ufbx SYSTEM PUBLIC ${DIORAMA_UFBX_DIR})
target_link_libraries(fbx_reader PRIVATE ufbx)

# Expat would ask the system for switches for debugging, and for the salt of its tables.
dio_add_reader(3mf 3mf)
file(CONFIGURE OUTPUT expat/expat_config.h CONTENT "#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>
#define BYTEORDER 1234
#define XML_POOR_ENTROPY
#define XML_STATIC
#define getenv(name) NULL
#define getpid() 0
#define gettimeofday(time, zone) (*(time) = (struct timeval){0}, 0)
#define fprintf(...) 0
")
dio_add_dependency(expat expat/lib expat/lib/xmlparse.c expat/lib/xmlrole.c expat/lib/xmltok.c)
target_compile_definitions(expat PRIVATE NDEBUG)
target_include_directories(expat PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/expat)
target_link_libraries(3mf_reader PRIVATE expat)
