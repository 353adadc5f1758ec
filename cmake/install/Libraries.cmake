# The static libraries, and the one shared library that is linked from their objects.

# Has `target`, once it is installed in `own_dir`, look for libraries in the further arguments and in dependency_dirs.
function(dio_set_run_path target own_dir)
  cmake_path(ABSOLUTE_PATH own_dir BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  foreach(folder IN LISTS ARGN dependency_dirs)
    if(NOT IS_ABSOLUTE ${folder})
      file(RELATIVE_PATH folder ${own_dir} ${CMAKE_INSTALL_PREFIX}/${folder})
      set(folder "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${folder}")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${folder})
  endforeach()
endfunction()

set(static_libraries diorama-scene)
if(NOT DIORAMA_SCENE_ONLY)
  list(APPEND static_libraries diorama diorama-window)
endif()
# On Windows a static library suits only the compiler that made it, so there the DLL is installed alone.
if(DIORAMA_SCENE_ONLY OR NOT WIN32)
  set(installs_static ON)
  add_dependencies(installable ${static_libraries})
  install(TARGETS ${static_libraries} EXPORT diorama-static INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endif()

if(DIORAMA_SCENE_ONLY)
  return()
endif()

list(TRANSFORM static_libraries REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(diorama-shared SHARED ${objects})
target_link_libraries(diorama-shared PRIVATE diorama::window) # for its dependencies
# SOVERSION does not follow the major version: it changes only if a released program would stop working.
set_target_properties(diorama-shared PROPERTIES OUTPUT_NAME diorama EXPORT_NAME diorama VERSION ${PROJECT_VERSION}
                      SOVERSION 0 LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
if(WIN32)
  set_target_properties(diorama-shared PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib
                        ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
elseif(LINUX)
  # The script hides the C++ library's templates. nodelete keeps dlclose from unmapping the pool's threads' code.
  # as-needed, which not every compiler passes, leaves out libraries that are never called, and so are not bundled.
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(diorama-shared PRIVATE LINKER:--version-script=${script} LINKER:-z,nodelete LINKER:--as-needed)
  set_target_properties(diorama-shared PROPERTIES LINK_DEPENDS ${script})
elseif(APPLE)
  set(symbols ${CMAKE_CURRENT_SOURCE_DIR}/exported_symbols.txt)
  target_link_options(diorama-shared PRIVATE LINKER:-exported_symbols_list,${symbols} LINKER:-dead_strip_dylibs)
  set_target_properties(diorama-shared PROPERTIES LINK_DEPENDS ${symbols})
endif()
dio_set_run_path(diorama-shared ${CMAKE_INSTALL_LIBDIR})
add_dependencies(installable diorama-shared)
install(TARGETS diorama-shared EXPORT diorama-shared INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
