# The CMake package and the pkg-config files. Both find the prefix from their own place, so an installation can move.

include(CMakePackageConfigHelpers)

# `out` is `folder` under `prefix`, unless it is absolute.
function(dio_under prefix folder out)
  cmake_path(APPEND prefix ${folder} OUTPUT_VARIABLE ${out})
  return(PROPAGATE ${out})
endfunction()

# `out` is the linker's flag that lets a program find the shared libraries in `folder` when it starts. Only a bundled
# installation needs it: a distribution puts libraries where the loader looks, and forbids run paths.
function(dio_run_path_flag folder out)
  set(${out} "")
  if(DIORAMA_BUNDLE_FROM)
    set(${out} -Wl,-rpath,${folder})
  endif()
  return(PROPAGATE ${out})
endfunction()

# Tells a static library's users to link its dependencies by name. `out` is the same as flags for pkg-config.
function(dio_export_dependencies target out)
  set(flags "")
  foreach(folder IN LISTS dependency_dirs)
    # Without $<1:>, CMake refuses a folder that is inside the source tree, as .deps is.
    dio_under("$<INSTALL_PREFIX>" ${folder} path)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_DIRECTORIES $<INSTALL_INTERFACE:$<1:${path}>>)
    dio_under([[${prefix}]] ${folder} path)
    dio_run_path_flag(${path} run_path)
    list(APPEND flags -L${path} ${run_path})
  endforeach()

  get_target_property(names ${target} DIO_DEPENDENCY_FILES)
  list(TRANSFORM names REPLACE "^.*/lib([^./]+)\\.[^/]*$" "\\1")
  foreach(name IN LISTS names)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<INSTALL_INTERFACE:$<LINK_ONLY:${name}>>)
  endforeach()
  get_property(runtime TARGET ${target} PROPERTY DIO_RUNTIME_LIBRARIES)
  list(APPEND names ${runtime})
  list(TRANSFORM names PREPEND -l)
  string(JOIN " " ${out} ${flags} ${names})
  return(PROPAGATE ${out})
endfunction()

function(dio_install_pkg_config name description)
  cmake_parse_arguments(PARSE_ARGV 2 pc "" "REQUIRES;LIBS;STATIC_LIBS" "")
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE up)
  dio_under([[${prefix}]] ${CMAKE_INSTALL_LIBDIR} libdir)
  dio_under([[${prefix}]] ${CMAKE_INSTALL_INCLUDEDIR} includedir)
  configure_file(diorama.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/diorama)
write_basic_package_version_file(diorama-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES diorama-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/diorama-config-version.cmake DESTINATION ${package_dir})
if(NOT installs_static)
  install(EXPORT diorama-shared NAMESPACE diorama:: DESTINATION ${package_dir})
  dio_install_pkg_config(diorama "${PROJECT_DESCRIPTION}" LIBS -ldiorama)
  return()
endif()

install(EXPORT diorama-static NAMESPACE diorama:: DESTINATION ${package_dir})
dio_install_pkg_config(diorama-scene "Transforms, hierarchies, instances, cameras and meshes"
                       LIBS "-ldiorama-scene -lm -pthread")

if(DIORAMA_SCENE_ONLY)
  return()
endif()

install(EXPORT diorama-shared NAMESPACE diorama:: DESTINATION ${package_dir})

dio_export_dependencies(diorama headless_flags)
dio_export_dependencies(diorama-window window_flags)

# Requiring diorama-scene puts its archive after the shared library in whatever order a user names the two. The linker
# then takes nothing from the archive, and the program has one table of handles.
dio_run_path_flag([[${libdir}]] run_path)
dio_install_pkg_config(diorama "${PROJECT_DESCRIPTION}" REQUIRES diorama-scene LIBS "${run_path} -ldiorama"
                       STATIC_LIBS "${headless_flags}")
dio_install_pkg_config(diorama-window "A window for Diorama" REQUIRES diorama STATIC_LIBS "-ldiorama-window ${window_flags}")
