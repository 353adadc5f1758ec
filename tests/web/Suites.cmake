# The browser build's test programs, in build/web/tests. Each holds suites of one folder of tests/, from their native
# sources; suites/runner.c says how they can block.

set(tests ${PROJECT_SOURCE_DIR}/tests)
add_library(suite_support OBJECT EXCLUDE_FROM_ALL ${tests}/support/test.c ${tests}/support/allocator.c
            ${tests}/support/gpu.c ${tests}/web/suites/runner.c)
target_include_directories(suite_support PUBLIC ${tests}/web/suites ${tests} ${PROJECT_SOURCE_DIR}/src)
target_compile_options(suite_support PUBLIC -O0 -Wno-everything) # the native build has checked these sources
target_link_libraries(suite_support PUBLIC diorama::window)
add_custom_target(suites)

# The further arguments name the suites: NAME is the file test_NAME.c.
function(dio_add_browser_suites folder)
  file(GLOB sources CONFIGURE_DEPENDS ${tests}/${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/test_[^/]*$")
  foreach(name IN LISTS ARGN)
    list(APPEND sources ${tests}/${folder}/test_${name}.c)
    set_source_files_properties(${tests}/${folder}/test_${name}.c PROPERTIES COMPILE_DEFINITIONS main=main_${name})
    string(APPEND declarations "int main_${name}(int, char **);\n")
    string(APPEND rows "{\"${name}\", main_${name}}, ")
  endforeach()
  file(CONFIGURE OUTPUT ${folder}_suites.c
       CONTENT "${declarations}const struct suite { const char *name; int (*main)(int, char **); } suites[] = {${rows}{0}};\n")

  add_executable(${folder}_suites EXCLUDE_FROM_ALL ${sources} ${CMAKE_CURRENT_BINARY_DIR}/${folder}_suites.c)
  set_target_properties(${folder}_suites PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                                                    LINK_DEPENDS ${tests}/web/suites/glue.js)
  # As libraries, these options come after the library's own, and so win.
  target_link_libraries(${folder}_suites PRIVATE suite_support -O1 -sASSERTIONS=0 -sJSPI -Wno-experimental
                        -Wl,--wrap=dio_refuse_to_wait,--wrap=dio_os_sleep --js-library=${tests}/web/suites/glue.js)
  add_dependencies(suites ${folder}_suites)
endfunction()

dio_add_browser_suites(gpu compressed labels textures volumes)
dio_add_browser_suites(render compressed_maps cut_outs exposure geometry lights maps output preparing sharing temporal
                       transparency user_passes views)
# Only the browsers' driver decodes ASTC.
file(GLOB pictures CONFIGURE_DEPENDS ${tests}/image/fixtures/*.ktx2)
list(TRANSFORM pictures PREPEND --embed-file=)
list(TRANSFORM pictures REPLACE "[^/]+$" "\\0@/\\0")
target_link_options(render_suites PRIVATE ${pictures})
target_compile_definitions(render_suites PRIVATE PICTURES="/")

# This one is linked as users' programs are.
add_executable(probe EXCLUDE_FROM_ALL ${tests}/web/probe.c)
set_target_properties(probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(probe PRIVATE -Wno-unused-parameter)
target_link_libraries(probe PRIVATE diorama::window -O1 -sASSERTIONS=0)
add_dependencies(suites probe)
