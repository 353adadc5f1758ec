# Each .c file here is a program of that name.

file(GLOB runner_sources CONFIGURE_DEPENDS runner/*.c)
add_library(example_runner STATIC ${runner_sources})
target_include_directories(example_runner PUBLIC runner)
target_link_libraries(example_runner PUBLIC diorama::window)
dio_embed_shaders(example_runner ${CMAKE_CURRENT_SOURCE_DIR}/shaders shaders.h "dio_shader_module example_shaders")

file(GLOB programs CONFIGURE_DEPENDS *.c)
if(EMSCRIPTEN)
  list(FILTER programs EXCLUDE REGEX "/overlay\\.c$")
endif()
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  dio_add_program(${name} ${source})
  target_link_libraries(${name} PRIVATE example_runner)
  set_property(GLOBAL APPEND PROPERTY DIO_EXAMPLES ${name})
endforeach()

dio_add_program(village village/main.c village/people.c village/town.c)
target_link_libraries(village PRIVATE example_runner)
set_property(GLOBAL APPEND PROPERTY DIO_EXAMPLES village)

if(TARGET overlay)
  target_link_libraries(overlay PRIVATE wgpu::native) # it calls webgpu.h itself
endif()

if(NOT EMSCRIPTEN)
  add_subdirectory(standalone)
  # Built only on request, and only where Dear ImGui is.
  find_library(IMGUI_LIBRARY imgui HINTS ${PROJECT_SOURCE_DIR}/.deps/imgui/lib)
  find_path(IMGUI_INCLUDE_DIR imgui.h HINTS ${PROJECT_SOURCE_DIR}/.deps/imgui/include)
  if(IMGUI_LIBRARY AND IMGUI_INCLUDE_DIR)
    dio_add_program(imgui EXCLUDE_FROM_ALL imgui/main.cpp)
    target_include_directories(imgui SYSTEM PRIVATE ${IMGUI_INCLUDE_DIR})
    target_link_libraries(imgui PRIVATE example_runner ${IMGUI_LIBRARY})
  endif()
endif()
