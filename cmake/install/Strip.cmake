# Runs while installing.

# Takes the symbols for debugging out of the libraries in `folder`: conda's libstdc++ is nine tenths those. It leaves
# .dylib files alone, since stripping would break their signatures, and does nothing on a machine with no strip.
function(dio_strip_libraries folder)
  find_program(strip_program strip NO_CACHE)
  file(GLOB libraries ${folder}/*.so ${folder}/*.so.*)
  foreach(library IN LISTS libraries)
    if(strip_program AND NOT IS_SYMLINK ${library})
      execute_process(COMMAND ${strip_program} --strip-unneeded ${library} COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endforeach()
endfunction()
