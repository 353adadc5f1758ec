# Runs while installing.

cmake_policy(VERSION 3.25...4.4)
include(${CMAKE_CURRENT_LIST_DIR}/Strip.cmake)

# Conda writes its environment's path into the Vulkan loader, as a place to look for drivers. An installation must not
# load another folder's, so a path of the same length that leads nowhere takes its place.
function(dio_detach_vulkan_loader loader)
  file(REAL_PATH ${loader} loader)
  set(usual_places "/share:/usr/local/share:/usr/share$")
  file(STRINGS ${loader} places REGEX "^/.*${usual_places}" LIMIT_COUNT 1 ENCODING UTF-8)
  string(REGEX REPLACE ${usual_places} "" environment "${places}")
  if(environment)
    string(LENGTH "${environment}" length)
    string(REPEAT / ${length} padding)
    string(SUBSTRING /dev/null${padding} 0 ${length} nowhere)
    string(REGEX REPLACE "[][\\.*^$|]" "\\\\\\0" pattern "${environment}")
    execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C sed -i "s|${pattern}/|${nowhere}/|g" ${loader}
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()
endfunction()

# Installs the libraries that `names` lists, and all that they load from the same folder. The rest is the system's.
function(dio_copy_libraries from destination names)
  file(REAL_PATH ${from} from)
  # Each comes with its versioned names, such as libz.so.1 or libz.1.dylib.
  list(TRANSFORM names REPLACE "\\.dylib$" ".*dylib" OUTPUT_VARIABLE patterns)
  list(TRANSFORM patterns REPLACE ".+" "${from}/\\0*")
  file(GLOB libraries ${patterns})
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${libraries} RESOLVED_DEPENDENCIES_VAR loaded
       PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread))\\.so" "^/usr/lib/.*\\.dylib$" "^/System/")
  foreach(library IN LISTS loaded)
    cmake_path(IS_PREFIX from ${library} NORMALIZE is_bundled)
    if(NOT is_bundled)
      message(FATAL_ERROR "${library} is needed, but is not in ${from}.")
    endif()
  endforeach()
  cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
  file(INSTALL ${libraries} ${loaded} DESTINATION ${destination} TYPE SHARED_LIBRARY FOLLOW_SYMLINK_CHAIN)
  dio_strip_libraries("$ENV{DESTDIR}${destination}")
  if(libvulkan.so.1 IN_LIST names)
    dio_detach_vulkan_loader("$ENV{DESTDIR}${destination}/libvulkan.so.1")
  endif()
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()
