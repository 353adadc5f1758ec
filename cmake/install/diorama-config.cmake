# Defines diorama::scene, diorama::diorama and diorama::window, all of one kind:
#
#   find_package(diorama)                    each stands for the one shared library
#   find_package(diorama COMPONENTS static)  they are the three static libraries
#   find_package(diorama COMPONENTS scene)   the same, since the static diorama::scene has no dependency

cmake_policy(VERSION 3.16...3.25)
include(CMakeFindDependencyMacro)

# CMake then refuses a program that links both kinds from different folders, and so would hold two tables of handles.
function(_diorama_mark target kind)
  set_target_properties(${target} PROPERTIES COMPATIBLE_INTERFACE_STRING DIORAMA_LINKAGE INTERFACE_DIORAMA_LINKAGE ${kind})
endfunction()

set(_diorama_name ${CMAKE_FIND_PACKAGE_NAME})
set(_diorama_wanted "${${_diorama_name}_FIND_COMPONENTS}")
set(_diorama_shared "${CMAKE_CURRENT_LIST_DIR}/diorama-shared.cmake")
set(_diorama_static "${CMAKE_CURRENT_LIST_DIR}/diorama-static.cmake") # which Windows lacks

if(TARGET diorama::scene)
  # An earlier call has chosen the kind.
elseif(EXISTS "${_diorama_static}" AND
       ("static" IN_LIST _diorama_wanted OR _diorama_wanted STREQUAL "scene" OR NOT EXISTS "${_diorama_shared}"))
  find_dependency(Threads)
  include("${_diorama_static}")
  _diorama_mark(diorama::scene static)
else()
  include("${_diorama_shared}")
  foreach(_diorama_part scene window)
    add_library(diorama::${_diorama_part} INTERFACE IMPORTED)
    target_link_libraries(diorama::${_diorama_part} INTERFACE diorama::diorama)
  endforeach()
  if(NOT WIN32) # As the static libraries do, these bring libm.
    target_link_libraries(diorama::diorama INTERFACE m)
  endif()
  _diorama_mark(diorama::diorama shared)
endif()

get_target_property(_diorama_kind diorama::scene TYPE)
foreach(_diorama_part IN LISTS _diorama_wanted)
  if(TARGET diorama::${_diorama_part} OR (_diorama_part STREQUAL "static" AND _diorama_kind STREQUAL "STATIC_LIBRARY"))
    set(${_diorama_name}_${_diorama_part}_FOUND TRUE)
  elseif(${_diorama_name}_FIND_REQUIRED_${_diorama_part})
    set(${_diorama_name}_FOUND FALSE)
    set(${_diorama_name}_NOT_FOUND_MESSAGE "This installation has no component '${_diorama_part}'.")
    if(_diorama_part STREQUAL "static" AND EXISTS "${_diorama_static}")
      set(${_diorama_name}_NOT_FOUND_MESSAGE "An earlier find_package chose the shared library, and the kinds do not mix.")
    endif()
  endif()
endforeach()
