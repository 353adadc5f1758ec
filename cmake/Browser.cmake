# What takes the place of Dependencies.cmake and of the native-only sources when the compiler is Emscripten.

set(DIORAMA_SOURCES_DIR ${PROJECT_SOURCE_DIR}/.deps/sources CACHE PATH "Holds the sources of freetype, jansson, libdeflate and libzstd")

# Builds a library from the files of its source that match the further arguments.
function(dio_add_dependency name headers)
  list(TRANSFORM ARGN PREPEND ${DIORAMA_SOURCES_DIR}/${name}/ OUTPUT_VARIABLE patterns)
  file(GLOB sources ${patterns})
  add_library(${name} STATIC ${sources})
  target_compile_options(${name} PRIVATE -w -Os)
  target_include_directories(${name} SYSTEM PUBLIC ${DIORAMA_SOURCES_DIR}/${name}/${headers})
endfunction()

# KTX2 and zip need only their decoders.
dio_add_dependency(libdeflate . lib/adler32.c lib/crc32.c lib/deflate_decompress.c lib/utils.c lib/zlib_decompress.c)
dio_add_dependency(libzstd lib lib/common/e*.c lib/common/fse_*.c lib/common/xxhash.c lib/common/zstd_*.c lib/decompress/*.c)
target_compile_definitions(libzstd PRIVATE HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT ZSTD_NO_INLINE)

block()
  set(json_inline inline)
  set(json_have_long_long 1)
  set(json_have_localeconv 0)
  set(json_have_atomic_builtins 0)
  set(json_have_sync_builtins 0)
  configure_file(${DIORAMA_SOURCES_DIR}/jansson/src/jansson_config.h.in jansson/jansson_config.h @ONLY)
  file(CONFIGURE OUTPUT jansson/jansson_private_config.h CONTENT "")
  dio_add_dependency(jansson src src/*.c)
  target_compile_definitions(jansson PRIVATE HAVE_STDINT_H)
  target_include_directories(jansson SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/jansson)
endblock()

# Only unhinted outlines from TrueType and OpenType fonts in memory.
block()
  set(options "#include <freetype/config/ftoption.h>\n#define FT_CONFIG_OPTION_DISABLE_STREAM_SUPPORT\n")
  foreach(option FT_CONFIG_OPTION_USE_ZLIB FT_CONFIG_OPTION_MAC_FONTS FT_CONFIG_OPTION_SVG FT_CONFIG_OPTION_INCREMENTAL
                 FT_CONFIG_OPTION_ENVIRONMENT_PROPERTIES TT_CONFIG_OPTION_BYTECODE_INTERPRETER TT_USE_BYTECODE_INTERPRETER
                 TT_CONFIG_OPTION_SUBPIXEL_HINTING TT_SUPPORT_SUBPIXEL_HINTING_MINIMAL TT_CONFIG_OPTION_EMBEDDED_BITMAPS
                 TT_CONFIG_OPTION_COLOR_LAYERS TT_SUPPORT_COLRV1 TT_CONFIG_OPTION_GX_VAR_SUPPORT TT_CONFIG_OPTION_BDF
                 FT_CONFIG_OPTION_ADOBE_GLYPH_LIST)
    string(APPEND options "#undef ${option}\n")
  endforeach()
  file(CONFIGURE OUTPUT freetype/options.h CONTENT ${options})
  file(CONFIGURE OUTPUT freetype/modules.h CONTENT "FT_USE_MODULE(FT_Driver_ClassRec, tt_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, cff_driver_class)
FT_USE_MODULE(FT_Module_Class, psaux_module_class)
FT_USE_MODULE(FT_Module_Class, psnames_module_class)
FT_USE_MODULE(FT_Module_Class, sfnt_module_class)
FT_USE_MODULE(FT_Renderer_Class, ft_smooth_renderer_class)
FT_USE_MODULE(FT_Renderer_Class, ft_bitmap_sdf_renderer_class)
")
  dio_add_dependency(freetype include src/base/ftbase.c src/base/ftbitmap.c src/base/ftdebug.c src/base/ftinit.c
                     src/base/ftsystem.c src/cff/cff.c src/psaux/psaux.c src/sdf/sdf.c src/sfnt/sfnt.c
                     src/psnames/psnames.c src/smooth/smooth.c src/truetype/truetype.c)
  target_compile_definitions(freetype PRIVATE FT2_BUILD_LIBRARY FT_CONFIG_OPTIONS_H=<options.h> FT_CONFIG_MODULES_H=<modules.h>)
  target_include_directories(freetype PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/freetype)
endblock()

function(dio_link_for_browser target)
  # Every byte of it is downloaded. Conversions are the native build's to check: sizes here are capped to 32 bits.
  target_compile_options(${target} PRIVATE -Os -Wno-conversion)
  target_link_libraries(${target} PRIVATE freetype jansson libdeflate libzstd)
  target_compile_options(diorama-scene PRIVATE -Os)

  file(GLOB_RECURSE rarely_run ${PROJECT_SOURCE_DIR}/src/wgsl/*.c)
  set_source_files_properties(${rarely_run} PROPERTIES COMPILE_OPTIONS -Oz)

  file(GLOB_RECURSE renderer ${PROJECT_SOURCE_DIR}/src/render/*.c ${PROJECT_SOURCE_DIR}/src/canvas/draw.c)
  set_source_files_properties(${renderer} PROPERTIES COMPILE_OPTIONS -includerender/browser/anchor.h)

  file(GLOB_RECURSE glue CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.js)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_DEPENDS ${glue})
  list(TRANSFORM glue PREPEND --js-library=)
  target_link_options(${target} INTERFACE ${glue} -Wno-version-check
                      -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sEXIT_RUNTIME
                      -sINCOMING_MODULE_JS_API=arguments,canvas,locateFile,onAbort,onExit,preRun,print,printErr
                      -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH -sSTACK_SIZE=1MB
                      -sASYNCIFY -sASYNCIFY_IGNORE_INDIRECT -sASYNCIFY_STACK_SIZE=16384 # see pacing.h
                      -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sGL_TRACK_ERRORS=0 -sGL_POOL_TEMP_BUFFERS=0
                      -sGL_ENABLE_GET_PROC_ADDRESS=0 -sGL_SUPPORT_AUTOMATIC_ENABLE_EXTENSIONS=0)
endfunction()
