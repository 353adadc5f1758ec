if(DIORAMA_BUILD_PROGRAMS)
  dio_add_cmocka_tests(LIBRARIES window_helpers)
  add_dependencies(examples_programs crate nine_cubes arm_and_crates bundles picking particles overlay swarm effects village)
endif()

if(DIORAMA_BUILD_PROGRAMS AND Python3_Interpreter_FOUND)
  set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
  if(TARGET diorama-shared)
    list(APPEND environment DIORAMA_LIBRARY=$<TARGET_FILE:diorama-shared>)
  endif()
  dio_add_test(examples.standalone COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_standalone.py
               LABELS unsanitized ENVIRONMENT ${environment})
endif()
