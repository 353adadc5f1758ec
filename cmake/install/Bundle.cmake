# Installs the libraries of DIORAMA_BUNDLE_FROM that Diorama loads, and describes the archive that holds them.

function(dio_install_with_dependencies)
  cmake_parse_arguments(PARSE_ARGV 0 copy "" "" "FILES;OPTIONS")
  install(CODE "include([[${CMAKE_CURRENT_LIST_DIR}/CopyLibraries.cmake]])
                dio_copy_libraries([[${DIORAMA_BUNDLE_FROM}/lib]] [[${bundle_dir}/lib]] [[${copy_FILES}]])" ${copy_OPTIONS})
endfunction()

# By the names that a linker looks for, which the static libraries' users need.
list(TRANSFORM dependency_files REPLACE "^.*/(lib[^./]+)\\.[^/]*$" "\\1${CMAKE_SHARED_LIBRARY_SUFFIX}" OUTPUT_VARIABLE libraries)
if(NOT APPLE) # wgpu-native opens the Vulkan loader at run time. On macOS it uses Metal.
  list(APPEND libraries libvulkan.so.1)
endif()
dio_install_with_dependencies(FILES ${libraries})

# Mesa's CPU driver brings LLVM, which is most of an installation. It is left out unless its component is asked for.
set(on_request COMPONENT driver EXCLUDE_FROM_ALL)
file(GLOB manifests ${DIORAMA_BUNDLE_FROM}/share/vulkan/icd.d/lvp_icd*.json)
foreach(manifest IN LISTS manifests)
  file(READ ${manifest} text)
  string(JSON text SET "${text}" ICD library_path [["../../../lib/libvulkan_lvp.so"]])
  cmake_path(GET manifest FILENAME name)
  file(CONFIGURE OUTPUT ${name} CONTENT "${text}\n")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${bundle_dir}/share/vulkan/icd.d ${on_request})
  dio_install_with_dependencies(FILES libvulkan_lvp.so OPTIONS ${on_request})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  string(TOLOWER diorama-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/StageArchive.cmake)
  set(CPACK_DIORAMA_ENVIRONMENT ${DIORAMA_BUNDLE_FROM})
  set(CPACK_DIORAMA_BUNDLE_DIR ${bundle_dir})
  set(CPACK_DIORAMA_LICENCE_DIR ${CMAKE_INSTALL_DATADIR}/licenses/diorama)
  include(CPack)
endif()
