# Benchmarks are built only on request, and only where their peers' headers are.
find_path(CGLM_INCLUDE_DIR cglm/cglm.h HINTS ${PROJECT_SOURCE_DIR}/.deps/cglm/usr/include)
if(CGLM_INCLUDE_DIR)
  file(GLOB sources CONFIGURE_DEPENDS scene/*.c)
  add_executable(bench-scene EXCLUDE_FROM_ALL ${sources})
  target_include_directories(bench-scene SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
  target_link_libraries(bench-scene PRIVATE diorama::scene)
  # cglm picks its vector code when it is compiled, so it gets all that this processor has.
  set_source_files_properties(scene/cglm.c PROPERTIES COMPILE_OPTIONS "-march=native;-ffp-contract=fast")
endif()

find_library(EMBREE_LIBRARY embree4 HINTS ${PROJECT_SOURCE_DIR}/.deps/embree/lib)
find_path(EMBREE_INCLUDE_DIR embree4/rtcore.h HINTS ${PROJECT_SOURCE_DIR}/.deps/embree/include)
if(EMBREE_LIBRARY AND EMBREE_INCLUDE_DIR)
  add_executable(bench-raycast EXCLUDE_FROM_ALL raycast/main.c)
  target_include_directories(bench-raycast SYSTEM PRIVATE ${EMBREE_INCLUDE_DIR})
  target_link_libraries(bench-raycast PRIVATE diorama::diorama ${EMBREE_LIBRARY})
endif()

add_executable(bench-gltf EXCLUDE_FROM_ALL gltf/main.c)
target_link_libraries(bench-gltf PRIVATE diorama::diorama)

add_executable(bench-growth EXCLUDE_FROM_ALL growth/main.c)
target_link_libraries(bench-growth PRIVATE diorama::diorama)

add_executable(bench-lights EXCLUDE_FROM_ALL lights/main.c)
target_link_libraries(bench-lights PRIVATE diorama::diorama)

add_executable(bench-temporal EXCLUDE_FROM_ALL temporal/main.c)
target_link_libraries(bench-temporal PRIVATE diorama::diorama)

add_library(bench_gpu_subject STATIC EXCLUDE_FROM_ALL gpu/subject.c)
target_include_directories(bench_gpu_subject PUBLIC gpu)
target_link_libraries(bench_gpu_subject PUBLIC diorama::diorama)
dio_embed_shaders(bench_gpu_subject ${CMAKE_CURRENT_SOURCE_DIR}/gpu subject.h "dio_shader_module bench_shaders")
foreach(name diorama floor)
  add_executable(bench-gpu-${name} EXCLUDE_FROM_ALL gpu/${name}.c)
  target_link_libraries(bench-gpu-${name} PRIVATE bench_gpu_subject)
endforeach()
target_link_libraries(bench-gpu-floor PRIVATE wgpu::native)

add_executable(bench-places-diorama EXCLUDE_FROM_ALL gpu/places.c)
target_link_libraries(bench-places-diorama PRIVATE bench_gpu_subject)
