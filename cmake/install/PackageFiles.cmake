# The CMake package and the pkg-config files. Both find the prefix from their own place, so an installation can move.

include(CMakePackageConfigHelpers)

# `out` is `folder`, which is absolute or under the prefix, as a .pc file spells it.
function(dio_pkg_config_path folder out)
  set(prefix "\${prefix}")
  cmake_path(APPEND prefix ${folder} OUTPUT_VARIABLE ${out})
  return(PROPAGATE ${out})
endfunction()

# Tells a static library's users to link its dependencies, and the further arguments, by name. `out` is the same as
# flags for pkg-config.
function(dio_export_dependencies target out)
  get_target_property(files ${target} DIO_DEPENDENCY_FILES)
  list(TRANSFORM files REPLACE "^.*/lib([^./]+)\\.[^/]*$" "\\1" OUTPUT_VARIABLE names)
  list(TRANSFORM files REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
  list(REMOVE_DUPLICATES folders)
  list(REMOVE_ITEM folders ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
  if(DIORAMA_BUNDLE_FROM)
    set(folders ${bundle_dir}/lib)
  endif()

  set(flags "")
  foreach(folder IN LISTS folders)
    # CMake exports no link directory that is inside the source tree, as .deps is.
    target_link_options(${target} INTERFACE $<INSTALL_INTERFACE:-L${folder}>)
    dio_pkg_config_path(${folder} path)
    list(APPEND flags -L${path})
  endforeach()
  foreach(name IN LISTS names ARGN)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<INSTALL_INTERFACE:$<LINK_ONLY:${name}>>)
    list(APPEND flags -l${name})
  endforeach()
  list(JOIN flags " " ${out})
  return(PROPAGATE ${out})
endfunction()

function(dio_install_pkg_config name description)
  cmake_parse_arguments(PARSE_ARGV 2 pc "" "REQUIRES;LIBS;STATIC_LIBS" "")
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE up)
  dio_pkg_config_path(${CMAKE_INSTALL_LIBDIR} libdir)
  dio_pkg_config_path(${CMAKE_INSTALL_INCLUDEDIR} includedir)
  configure_file(diorama.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/diorama)
write_basic_package_version_file(diorama-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES diorama-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/diorama-config-version.cmake DESTINATION ${package_dir})
install(EXPORT diorama-static NAMESPACE diorama:: DESTINATION ${package_dir})
dio_install_pkg_config(diorama-scene "Transforms, hierarchies, instances, cameras and meshes"
                       LIBS "-ldiorama-scene -lm -pthread")

if(DIORAMA_SCENE_ONLY)
  return()
endif()

install(EXPORT diorama-shared NAMESPACE diorama:: DESTINATION ${package_dir})

set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
dio_export_dependencies(diorama headless_flags ${cxx_runtime} ${CMAKE_DL_LIBS})
dio_export_dependencies(diorama-window window_flags)

# Requiring diorama-scene puts its archive after the shared library in whatever order a user names the two. The linker
# then takes nothing from the archive, and the program has one table of handles.
dio_install_pkg_config(diorama "${PROJECT_DESCRIPTION}" REQUIRES diorama-scene LIBS -ldiorama STATIC_LIBS "${headless_flags}")
dio_install_pkg_config(diorama-window "A window for Diorama" REQUIRES diorama STATIC_LIBS "-ldiorama-window ${window_flags}")
