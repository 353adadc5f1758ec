# `make fuzz` builds and runs these. In any other build they are only known to the linter.

set(DIORAMA_FUZZ_SECONDS "" CACHE STRING "How long each fuzzer explores; empty for a short, seeded round")
add_custom_target(fuzzers)

file(GLOB calls CONFIGURE_DEPENDS calls/*.c)
add_library(fuzz_helpers STATIC EXCLUDE_FROM_ALL fuzzer.c pictures.c ${calls})
target_link_libraries(fuzz_helpers PUBLIC test_support diorama::diorama)
target_compile_definitions(fuzz_helpers PRIVATE SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")

# Makes the test fuzz.NAME, whose short round has RUNS inputs. SEEDS are patterns from the project's root.
function(dio_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "RUNS;MAX_BYTES" "SOURCES;SEEDS")
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL fuzz_${name}.c ${fuzzer_SOURCES})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_helpers PkgConfig::Jansson PkgConfig::ImageCodecs)
  if(NOT DIORAMA_SANITIZE MATCHES fuzzer)
    return()
  endif()
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})

  list(TRANSFORM fuzzer_SEEDS PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB seeds CONFIGURE_DEPENDS ${fuzzer_SEEDS})
  list(JOIN seeds , seeds)
  set(flags -seed=1 -runs=${fuzzer_RUNS})
  if(DIORAMA_FUZZ_SECONDS)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/corpus/${name})
    set(flags -max_total_time=${DIORAMA_FUZZ_SECONDS} -timeout=25 ${PROJECT_BINARY_DIR}/corpus/${name})
  endif()
  dio_add_test(fuzz.${name} COMMAND fuzz_${name} ${flags} -seed_inputs=${seeds} -max_len=${fuzzer_MAX_BYTES}
               -verbosity=0 -print_final_stats=1 -error_exitcode=1 # its own, 77, would read as a skipped test
               -artifact_prefix=${PROJECT_BINARY_DIR}/${name}-)
endfunction()

set(fixtures tests/image/fixtures)
dio_add_fuzzer(gltf RUNS 5000 MAX_BYTES 16384 SOURCES gltf_mutator.c known_draco.c SEEDS tests/fuzz/seeds/gltf/*)
target_link_libraries(fuzz_gltf PRIVATE gltf_helpers -Wl,--wrap=dio_draco_decode)
set(models tests/formats/fixtures)
dio_add_fuzzer(formats RUNS 10000 MAX_BYTES 8192
               SEEDS tests/fuzz/seeds/formats/* ${models}/*.usdc ${models}/*.ply ${models}/pivots.fbx ${models}/kiosk.obj)
target_link_libraries(fuzz_formats PRIVATE -Wl,--wrap=libdeflate_crc32)
dio_add_fuzzer(hdr RUNS 20000 MAX_BYTES 4096 SEEDS ${fixtures}/*.hdr ${fixtures}/*.pfm)
dio_add_fuzzer(ktx2 RUNS 10000 MAX_BYTES 16384 SEEDS ${fixtures}/*.ktx2)
dio_add_fuzzer(codecs RUNS 10000 MAX_BYTES 8192
               SEEDS ${fixtures}/*.png ${fixtures}/*.jpg ${fixtures}/*.webp ${fixtures}/*.exr ${fixtures}/*.avif
                     ${fixtures}/*.tga ${fixtures}/*.bmp tests/fuzz/seeds/*.png)
dio_add_fuzzer(wgsl RUNS 5000 MAX_BYTES 4096
               SEEDS examples/shaders/*.wgsl shaders/gpu/*.wgsl shaders/std/*.wgsl tests/fuzz/seeds/*.wgsl)
dio_add_fuzzer(calls RUNS 3000 MAX_BYTES 1024 SEEDS tests/fuzz/seeds/calls-*)
dio_add_fuzzer(renders RUNS 300 MAX_BYTES 1024 SEEDS tests/fuzz/seeds/calls-*)

# Tracing these two would take nine tenths of the time of the fuzzer of renders. No input reaches the first.
if(DIORAMA_SANITIZE MATCHES fuzzer)
  set(folder ${PROJECT_SOURCE_DIR}/src/render/environment)
  set_property(SOURCE ${folder}/brdf_table.c TARGET_DIRECTORY diorama PROPERTY COMPILE_OPTIONS -fno-sanitize=all -O2)
  set_property(SOURCE ${folder}/convolve.c TARGET_DIRECTORY diorama PROPERTY COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()
