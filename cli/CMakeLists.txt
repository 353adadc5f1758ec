file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
dio_add_program(diorama-cli ${sources})
set_target_properties(diorama-cli PROPERTIES OUTPUT_NAME diorama)
target_include_directories(diorama-cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(diorama-cli PRIVATE diorama::diorama diorama::window PkgConfig::Jansson)
if(WIN32) # whose shells leave *.glb to the program
  set(wildcards $<IF:$<BOOL:${MSVC}>,setargv.obj,-l:CRT_glob.o>)
  target_link_options(diorama-cli PRIVATE ${wildcards})
endif()
