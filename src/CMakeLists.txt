if(EMSCRIPTEN)
  set(foreign_sources "/src/(gpu/backend/wgpu/.*|window/(events|glfw_gamepad|native|window)\\.c|formats/gltf/meshopt\\.c|.*\\.cpp")
  string(APPEND foreign_sources "|image/(png.*|jpeg|webp|exr.*|encode|movie)\\.c)$")
else()
  set(foreign_sources "/src/([a-z]+/browser|formats/[a-z]+/browser|gpu/backend/(browser|webgpu|gles))/[^/]*$")
endif()

if(WIN32)
  string(APPEND foreign_sources "|/src/base/platform/posix/")
else()
  string(APPEND foreign_sources "|/src/base/platform/windows/")
endif()

include(${PROJECT_SOURCE_DIR}/cmake/Formats.cmake)

function(dio_add_library target alias)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE c_patterns)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE cxx_patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${c_patterns} ${cxx_patterns})
  list(FILTER sources EXCLUDE REGEX ${foreign_sources})
  add_library(${target} STATIC ${sources})
  add_library(diorama::${alias} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${alias})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                       PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

dio_add_library(diorama-scene scene base scene)
if(WIN32)
  target_link_libraries(diorama-scene PRIVATE advapi32)
elseif(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(diorama-scene PUBLIC Threads::Threads m)
endif()

if(DIORAMA_SCENE_ONLY)
  return()
endif()

dio_add_library(diorama diorama simplify wgsl image gpu render raycast canvas model formats studio)
target_link_libraries(diorama PUBLIC diorama::scene)
set_source_files_properties(formats/formats.c image/formats.c PROPERTIES COMPILE_DEFINITIONS "${format_definitions}")
# Expat 2.9 has a new name for the call that gives the line, which earlier versions lack.
set_source_files_properties(formats/3mf/document.c PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)
include(${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake)
set(shaders ${PROJECT_SOURCE_DIR}/shaders)
set(for_every_program gpu pbr std)
file(GLOB for_the_renderer CONFIGURE_DEPENDS RELATIVE ${shaders} ${shaders}/*)
list(REMOVE_ITEM for_the_renderer ${for_every_program})
if(EMSCRIPTEN)
  list(REMOVE_ITEM for_the_renderer cast) # which a browser's download need not carry
endif()
dio_embed_shaders(diorama ${shaders} wgsl/embedded.h "dio_embedded_shader dio_embedded_shaders" ${for_every_program})
dio_embed_shaders(diorama ${shaders} wgsl/embedded.h "dio_embedded_shader dio_renderer_shaders" ${for_the_renderer})

include(${PROJECT_SOURCE_DIR}/cmake/EmbedFile.cmake)
dio_embed_file(diorama ${PROJECT_SOURCE_DIR}/assets/inter-subset.otf dio_builtin_font)

dio_add_library(diorama-window window window)
target_link_libraries(diorama-window PUBLIC diorama::diorama)

if(EMSCRIPTEN)
  include(${PROJECT_SOURCE_DIR}/cmake/Browser.cmake)
  dio_link_for_browser(diorama)
  return()
endif()

include(${PROJECT_SOURCE_DIR}/cmake/Dependencies.cmake)
dio_link_dependencies(diorama PkgConfig::ImageCodecs OpenEXR::OpenEXRCore wgpu::native PkgConfig::Jansson draco::draco
                      meshoptimizer::meshoptimizer PkgConfig::FreeType)
dio_link_format_libraries(diorama)
# CMake would leave the C++ runtime out of a program whose own project has only C.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES} ${CMAKE_DL_LIBS})
list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
target_link_libraries(diorama PRIVATE ${runtime})
set_target_properties(diorama PROPERTIES DIO_RUNTIME_LIBRARIES "${runtime}")

find_package(glfw3 3.4 REQUIRED CONFIG GLOBAL)
dio_link_dependencies(diorama-window glfw)
if(APPLE)
  target_link_libraries(diorama-window PRIVATE objc "-framework QuartzCore")
endif()
