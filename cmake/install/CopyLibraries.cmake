# Runs while installing.

cmake_policy(VERSION 3.25...4.4)

# Installs the libraries that `names` lists, and all that they load from the same folder. The rest is the C library's.
function(dio_copy_libraries from destination names)
  file(REAL_PATH ${from} from)
  list(TRANSFORM names REPLACE ".+" "${from}/\\0*" OUTPUT_VARIABLE patterns) # with their sonames
  file(GLOB libraries ${patterns})
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${libraries} RESOLVED_DEPENDENCIES_VAR loaded
       PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread))\\.so")
  foreach(library IN LISTS loaded)
    cmake_path(IS_PREFIX from ${library} NORMALIZE is_bundled)
    if(NOT is_bundled)
      message(FATAL_ERROR "${library} is needed, but is not in ${from}.")
    endif()
  endforeach()
  cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
  file(INSTALL ${libraries} ${loaded} DESTINATION ${destination} TYPE SHARED_LIBRARY FOLLOW_SYMLINK_CHAIN)
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()
