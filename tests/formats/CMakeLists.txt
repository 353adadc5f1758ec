list(LENGTH DIORAMA_FORMATS format_count)
if(format_count LESS 7) # these need every reader
  return()
endif()

pkg_check_modules(Zlib REQUIRED IMPORTED_TARGET zlib) # for writing archives with something other than the library
add_compile_definitions(FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures/")
dio_add_cmocka_tests(LIBRARIES diorama::diorama gltf_helpers PkgConfig::Zlib)
dio_add_test(formats.oracles LABELS long COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_oracles.sh
             ${CMAKE_CURRENT_SOURCE_DIR}/test_oracles.py $<TARGET_FILE:gltf_dump>)
