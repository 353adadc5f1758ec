# What a build by MinGW adds: an import library that Visual Studio reads too, the DLLs that Diorama's loads, the examples,
# and the zip.

# The linker's own import library is of a kind that Microsoft's linker mishandles.
find_program(LLVM_DLLTOOL llvm-dlltool REQUIRED)
set(exports ${CMAKE_CURRENT_BINARY_DIR}/diorama.def)
target_link_options(diorama-shared PRIVATE LINKER:--output-def,${exports})
add_custom_command(TARGET diorama-shared POST_BUILD VERBATIM
                   COMMAND ${LLVM_DLLTOOL} -m i386:x86-64 -d ${exports} -D diorama.dll -l $<TARGET_LINKER_FILE:diorama-shared>)

get_property(examples GLOBAL PROPERTY DIO_EXAMPLES)
foreach(name IN LISTS examples)
  add_executable(${name}-installed $<TARGET_OBJECTS:${name}> $<TARGET_OBJECTS:example_runner>)
  target_link_libraries(${name}-installed PRIVATE diorama-shared wgpu::native)
  set_target_properties(${name}-installed PROPERTIES OUTPUT_NAME example-${name} LINKER_LANGUAGE C
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(installable ${name}-installed)
  install(TARGETS ${name}-installed)
endforeach()

if(DIORAMA_BUNDLE_FROM)
  install(FILES ${DIORAMA_BUNDLE_FROM}/bin/wgpu_native.dll ${DIORAMA_BUNDLE_FROM}/bin/vcruntime140.dll TYPE BIN)
  install(DIRECTORY ${DIORAMA_BUNDLE_FROM}/share/licenses/ DESTINATION ${CMAKE_INSTALL_DATADIR}/licenses/diorama
          PATTERN cmocka EXCLUDE)
  set(CPACK_PACKAGE_FILE_NAME diorama-${PROJECT_VERSION}-windows-x86_64)
  set(CPACK_GENERATOR ZIP)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
