# What is installed, and the targets that are built only for that. `installable` builds them all.

include(GNUInstallDirs)
add_custom_target(installable)

# Laid out as the environment is, so that its libraries' own run paths hold and the library finds the CPU driver.
set(bundle_dir ${CMAKE_INSTALL_LIBDIR}/diorama)

# dependency_dirs is where an installation finds its dependencies: under the prefix, or else where they are now.
if(NOT DIORAMA_SCENE_ONLY AND NOT WIN32)
  get_target_property(dependency_files diorama DIO_DEPENDENCY_FILES)
  get_target_property(window_files diorama-window DIO_DEPENDENCY_FILES)
  list(APPEND dependency_files ${window_files})
  if(DIORAMA_BUNDLE_FROM)
    set(dependency_dirs ${bundle_dir}/lib)
  else()
    list(TRANSFORM dependency_files REPLACE "/[^/]*$" "" OUTPUT_VARIABLE dependency_dirs)
    list(REMOVE_DUPLICATES dependency_dirs)
    list(REMOVE_ITEM dependency_dirs ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
  endif()
endif()

include(Libraries.cmake)
include(PackageFiles.cmake)
if(TARGET diorama-cli)
  include(Command.cmake)
endif()
if(MINGW AND NOT DIORAMA_SCENE_ONLY)
  include(Windows.cmake)
elseif(DIORAMA_BUNDLE_FROM AND NOT DIORAMA_SCENE_ONLY AND NOT WIN32)
  include(Bundle.cmake)
endif()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/diorama TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/assets/inter-LICENSE.txt
        DESTINATION ${CMAKE_INSTALL_DATADIR}/licenses/diorama)
