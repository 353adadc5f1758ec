# Someone else's project, in C alone. It gets Diorama from the git repository at URL, or else from an installation.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES C)

if(URL)
  include(FetchContent)
  FetchContent_Declare(diorama GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(diorama)
else()
  find_package(diorama 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

function(add_program name)
  add_executable(${name} frozen/${name}.c)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

add_program(scene diorama::scene)
if(TARGET diorama::diorama)
  add_program(shaders diorama::diorama)
  add_program(model diorama::diorama)
  add_program(window diorama::scene diorama::diorama diorama::window)
endif()
