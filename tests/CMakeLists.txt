find_package(PkgConfig REQUIRED)
pkg_check_modules(Cmocka REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 COMPONENTS Interpreter)

set(DIORAMA_SHARED_DIR "" CACHE PATH "Public test data, if it is not where `make test-data` puts it")
if(NOT DIORAMA_SHARED_DIR)
  # Several clones can share one copy of the data, beside them. scripts/test_data.py looks there too.
  cmake_path(SET DIORAMA_SHARED_DIR NORMALIZE ${PROJECT_SOURCE_DIR}/../shared)
  if(NOT EXISTS ${DIORAMA_SHARED_DIR}/corpus/gltf/models.tsv)
    set(DIORAMA_SHARED_DIR ${PROJECT_SOURCE_DIR}/test-data)
  endif()
endif()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/tests/data-folder.txt CONTENT "${DIORAMA_SHARED_DIR}\n") # for the Makefile

# A C suite that skips some of its cases still counts as passed, so CTest ends with a reminder.
set(reminder "")
if(NOT EXISTS ${DIORAMA_SHARED_DIR}/corpus)
  set(reminder "\"${CMAKE_COMMAND}\" -E echo The tests of public models were skipped. Run make test-data to add them.")
endif()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/CTestCustom.cmake CONTENT "set(CTEST_CUSTOM_POST_TEST [[${reminder}]])\n")

# Registers a command as a test. Exit status 77 means skipped. Labels: `long` runs only in `make test-full`,
# `unsanitized` is left out of `make sanitize`.
function(dio_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;LABELS;ENVIRONMENT")
  list(GET test_COMMAND 0 program)
  if(WIN32 AND program MATCHES "\\.sh$") # which installs an oracle for Linux
    return()
  endif()
  list(TRANSFORM test_COMMAND REPLACE ^Python3::Interpreter$ "${Python3_EXECUTABLE}") # which no emulator is to run
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set(environment DIORAMA_SHARED_DIR=${DIORAMA_SHARED_DIR} DIORAMA_BIN_DIR=${PROJECT_BINARY_DIR}/bin
                  LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/driver_leaks.txt:print_suppressions=0
                  ASAN_OPTIONS=allocator_may_return_null=1 ${test_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${test_LABELS}" ENVIRONMENT "${environment}")
endfunction()

# Makes one cmocka program, LAYER_NAME, and one test, LAYER.NAME, of each test_NAME.c in the current folder. The
# folder's other .c files are linked into all of them. With ALSO_ON_GLES each runs again on OpenGL ES 3.0. Those
# that POSIX_ONLY names are left out on Windows.
function(dio_add_cmocka_tests)
  cmake_parse_arguments(PARSE_ARGV 0 suite "ALSO_ON_GLES" "" "LIBRARIES;POSIX_ONLY")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME layer)
  file(GLOB programs CONFIGURE_DEPENDS test_*.c)
  file(GLOB helpers CONFIGURE_DEPENDS *.c)
  list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
  if(WIN32 AND suite_POSIX_ONLY)
    list(JOIN suite_POSIX_ONLY | names)
    list(FILTER programs EXCLUDE REGEX "/test_(${names})\\.c$")
    list(FILTER helpers EXCLUDE REGEX "/(${names})\\.c$")
  endif()
  if(helpers)
    add_library(${layer}_helpers STATIC ${helpers})
    target_link_libraries(${layer}_helpers PUBLIC test_support ${suite_LIBRARIES})
    list(PREPEND suite_LIBRARIES ${layer}_helpers)
  endif()
  foreach(source IN LISTS programs)
    string(REGEX REPLACE ".*/test_(.*)\\.c" "\\1" name ${source})
    dio_add_program(${layer}_${name} ${source})
    set_target_properties(${layer}_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    target_link_libraries(${layer}_${name} PRIVATE ${suite_LIBRARIES} test_support)
    dio_add_test(${layer}.${name} COMMAND ${layer}_${name})
    if(suite_ALSO_ON_GLES AND LINUX)
      dio_add_test(${layer}.${name}.gles COMMAND ${layer}_${name} LABELS unsanitized ENVIRONMENT
                   DIORAMA_TEST_BACKEND=gl MESA_GL_VERSION_OVERRIDE=3.2 MESA_GLES_VERSION_OVERRIDE=3.0)
    endif()
  endforeach()
endfunction()

add_library(test_support STATIC support/test.c support/allocator.c)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC diorama::scene PkgConfig::Cmocka)
target_compile_options(test_support PUBLIC -Wno-unused-parameter) # cmocka passes every test a state
if(WIN32)
  target_compile_options(test_support PUBLIC $<$<COMPILE_LANGUAGE:C>:-include${CMAKE_CURRENT_SOURCE_DIR}/support/on_windows.h>
                         -Wno-format) # cmocka takes printf for that of Windows 95
  target_link_libraries(test_support PUBLIC pthread)
endif()

if(DIORAMA_SCENE_ONLY)
  set(suites base/CMakeLists.txt scene/CMakeLists.txt)
else()
  add_library(test_gpu_support STATIC support/gpu.c)
  target_link_libraries(test_gpu_support PUBLIC test_support diorama::diorama)
  file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
endif()
if(WIN32) # These check the project's own tools, or drive an X server.
  list(FILTER suites EXCLUDE REGEX "^(examples|fuzz|manual|tools|web|window)/")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
