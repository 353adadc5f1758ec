dio_add_cmocka_tests(LIBRARIES render_helpers)
# Their time goes to shaders, which no sanitizer sees.
set_tests_properties(trace.decals trace.light trace.samplers trace.pictures PROPERTIES LABELS unsanitized)

if(TARGET diorama-cli AND Python3_Interpreter_FOUND)
  dio_add_test(trace.command COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_command.py
               LABELS unsanitized ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/bench/trace)
endif()
