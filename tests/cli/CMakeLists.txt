if(NOT TARGET diorama-cli OR NOT Python3_Interpreter_FOUND)
  return()
endif()

# Loaded into the command, so that certain files crash it, hang it or fill the disk.
if(LINUX)
  add_library(cli_faults MODULE faults.c)
  target_compile_options(cli_faults PRIVATE -fno-sanitize=all)
  set(environment DIORAMA_FAULTS=$<TARGET_FILE:cli_faults>)
elseif(WIN32 AND CMAKE_CROSSCOMPILING) # The tests themselves run on Linux, and start this.
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/bin/diorama
       CONTENT "#!/bin/sh\nexec ${CMAKE_CROSSCOMPILING_EMULATOR} '$<TARGET_FILE:diorama-cli>' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" name ${script})
  dio_add_test(cli.${name} COMMAND Python3::Interpreter -B ${script} ENVIRONMENT ${environment})
endforeach()
set_property(TEST cli.many_sizes cli.realtime APPEND PROPERTY LABELS long)

if(WIN32)
  return()
endif()
foreach(name readers ray)
  dio_add_test(cli.oracles.${name} LABELS long COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/oracles/with_readers.sh
               ${CMAKE_CURRENT_SOURCE_DIR}/oracles/test_${name}.py)
  set_tests_properties(cli.oracles.${name} PROPERTIES RESOURCE_LOCK readers) # the first to run installs them
endforeach()
