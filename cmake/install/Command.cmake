# The command, with its man page and completions.

# The objects of build/bin/diorama, linked against the shared library.
add_executable(diorama-cli-installed $<TARGET_OBJECTS:diorama-cli>)
target_link_libraries(diorama-cli-installed PRIVATE diorama-shared PkgConfig::Jansson $<$<NOT:$<PLATFORM_ID:Windows>>:m>)
set_target_properties(diorama-cli-installed PROPERTIES OUTPUT_NAME diorama LINKER_LANGUAGE C
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
dio_set_run_path(diorama-cli-installed ${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_LIBDIR})
add_dependencies(installable diorama-cli-installed)
install(TARGETS diorama-cli-installed)

function(dio_install_generated kind name folder)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/diorama.${kind})
  add_custom_command(OUTPUT ${output} COMMAND diorama-cli --generate ${kind} > ${output} DEPENDS diorama-cli VERBATIM)
  target_sources(diorama-manual PRIVATE ${output})
  install(FILES ${output} DESTINATION ${folder} RENAME ${name})
endfunction()

# The command writes them, so it must be able to run here.
if(NOT WIN32 AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  add_custom_target(diorama-manual ALL)
  add_dependencies(installable diorama-manual)
  dio_install_generated(man diorama.1 ${CMAKE_INSTALL_MANDIR}/man1)
  dio_install_generated(zsh _diorama ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  dio_install_generated(bash diorama ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  dio_install_generated(fish diorama.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()
