# Runs before the archive is packed. Traces each bundled library to its conda package, for its licence and its original.

cmake_policy(VERSION 3.25)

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

file(WRITE ${licences}/BUNDLED "The libraries in ${CPACK_DIORAMA_BUNDLE_DIR} come unchanged from these conda-forge packages,\n"
                               "whose recipes name their sources. Each has its licence in a folder here.\n\n")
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
if(unclaimed)
  message(FATAL_ERROR "No package in ${CPACK_DIORAMA_ENVIRONMENT} owns ${unclaimed}, so their licences are unknown.")
endif()
