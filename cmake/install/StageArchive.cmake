# Runs before the archive is packed. Traces each bundled library to its conda package, for its licence and its original.

cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/Strip.cmake)

set(bundle ${CPACK_TEMPORARY_DIRECTORY}/${CPACK_DIORAMA_BUNDLE_DIR})
set(licences ${CPACK_TEMPORARY_DIRECTORY}/${CPACK_DIORAMA_LICENCE_DIR})

# `record` is a package's JSON from conda-meta, and the further arguments are its files in the bundle.
function(stage_package record)
  foreach(key name version license extracted_package_dir)
    string(JSON ${key} GET "${record}" ${key})
  endforeach()
  if(NOT EXISTS ${extracted_package_dir})
    message(FATAL_ERROR "${name} is gone from conda's cache. Remove ${CPACK_DIORAMA_ENVIRONMENT}, and make installs it again.")
  endif()

  # Conda wrote the environment's path into some, and the Vulkan loader would look for drivers there on every machine.
  foreach(library IN LISTS ARGN)
    if(NOT IS_SYMLINK ${bundle}/${library})
      file(COPY_FILE ${extracted_package_dir}/${library} ${bundle}/${library})
    endif()
  endforeach()

  file(GLOB texts ${extracted_package_dir}/info/licenses/* ${extracted_package_dir}/share/licenses/*/*)
  if(name STREQUAL libfreetype6) # whose licences come in the package of its headers
    file(GLOB headers ${CPACK_DIORAMA_ENVIRONMENT}/conda-meta/freetype-${version}-*.json)
    file(READ ${headers} headers)
    string(JSON headers GET "${headers}" extracted_package_dir)
    file(GLOB texts ${headers}/info/licenses/docs/*)
  endif()
  if(NOT texts)
    message(FATAL_ERROR "${extracted_package_dir} holds no licence.")
  endif()
  if(license MATCHES "^GPL-3") # conda keeps only the exception that GCC's libraries have
    file(GLOB gpl /usr/share/common-licenses/GPL-3 /usr/share/licenses/gcc/COPYING3)
    list(APPEND texts ${gpl})
  endif()
  file(COPY ${texts} DESTINATION ${licences}/${name})
  file(APPEND ${licences}/BUNDLED "${name} ${version}: ${license}\n")
endfunction()

file(WRITE ${licences}/BUNDLED "The libraries in ${CPACK_DIORAMA_BUNDLE_DIR} come from these conda-forge packages, whose\n"
                               "recipes name their sources. On Linux their symbols for debugging have been stripped.\n"
                               "Each has its licence in a folder here.\n\n")
file(GLOB unclaimed RELATIVE ${bundle} ${bundle}/lib/*)
file(GLOB records ${CPACK_DIORAMA_ENVIRONMENT}/conda-meta/*.json)
foreach(path IN LISTS records)
  file(READ ${path} record)
  set(claimed "")
  foreach(library IN LISTS unclaimed)
    string(FIND "${record}" "\"${library}\"" place)
    if(place GREATER -1)
      list(APPEND claimed ${library})
    endif()
  endforeach()
  if(claimed)
    stage_package("${record}" ${claimed})
    list(REMOVE_ITEM unclaimed ${claimed})
  endif()
endforeach()
if(unclaimed MATCHES "lib/libufbx\\.")
  file(COPY ${CPACK_DIORAMA_ENVIRONMENT}/share/ufbx/LICENSE DESTINATION ${licences}/ufbx)
  file(STRINGS ${CPACK_DIORAMA_ENVIRONMENT}/share/ufbx/version version)
  file(APPEND ${licences}/BUNDLED "\nThis one is built from its crate.\n\nufbx ${version}: MIT OR Unlicense\n")
  list(REMOVE_ITEM unclaimed lib/libufbx.so lib/libufbx.dylib)
endif()
if(unclaimed)
  message(FATAL_ERROR "No package in ${CPACK_DIORAMA_ENVIRONMENT} owns ${unclaimed}, so their licences are unknown.")
endif()
dio_strip_libraries(${bundle}/lib) # again, since the originals have been put back
