cmake_minimum_required(VERSION 3.25)
project(Diorama VERSION 0.2.0 DESCRIPTION "3D scenes on the GPU" LANGUAGES C)

option(DIORAMA_SCENE_ONLY "Build only diorama::scene, which has no dependencies" OFF)
option(DIORAMA_BUILD_PROGRAMS "Build the command and the examples" ${PROJECT_IS_TOP_LEVEL})
option(DIORAMA_BUILD_TESTS "Build the tests (needs cmocka)" ${PROJECT_IS_TOP_LEVEL})
option(DIORAMA_INSTALL "Build the shared library, and add the rules that install and package" ${PROJECT_IS_TOP_LEVEL})
option(DIORAMA_WERROR "Treat warnings as errors" OFF)
set(DIORAMA_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")
set(DIORAMA_BUNDLE_FROM "" CACHE PATH "A conda environment whose libraries are installed along with Diorama")

if(NOT DIORAMA_SCENE_ONLY AND NOT EMSCRIPTEN)
  enable_language(CXX) # for the shim over Draco
endif()

if(WIN32)
  enable_language(RC)
endif()

include(cmake/CompilerOptions.cmake)
add_subdirectory(src)

if(EMSCRIPTEN)
  if(DIORAMA_BUILD_PROGRAMS AND NOT DIORAMA_SCENE_ONLY)
    add_subdirectory(web)
  endif()
  if(DIORAMA_BUILD_TESTS AND NOT DIORAMA_SCENE_ONLY)
    include(tests/web/Suites.cmake)
  endif()
  return()
endif()

if(DIORAMA_BUILD_PROGRAMS AND NOT DIORAMA_SCENE_ONLY)
  foreach(folder cli examples bench)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
      add_subdirectory(${folder})
    endif()
  endforeach()
endif()

if(DIORAMA_INSTALL AND NOT DIORAMA_SANITIZE)
  add_subdirectory(cmake/install)
endif()

if(DIORAMA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
