# What is installed, and the targets that are built only for that. `installable` builds them all.

include(GNUInstallDirs)
add_custom_target(installable)

# Laid out as the environment is, so that its libraries' own run paths hold and the library finds the CPU driver.
set(bundle_dir ${CMAKE_INSTALL_LIBDIR}/diorama)

include(Libraries.cmake)
include(PackageFiles.cmake)
if(TARGET diorama-cli)
  include(Command.cmake)
endif()
if(DIORAMA_BUNDLE_FROM AND NOT DIORAMA_SCENE_ONLY)
  include(Bundle.cmake)
endif()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/diorama TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/licenses/diorama)
