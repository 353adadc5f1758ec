# The project's own scripts.
if(NOT Python3_Interpreter_FOUND)
  return()
endif()
set(here ${CMAKE_CURRENT_SOURCE_DIR})
dio_add_test(tools.layers COMMAND Python3::Interpreter -B ${here}/test_layers.py LABELS unsanitized)
dio_add_test(tools.wgsl_reference COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/wgsl_reference.py --check
             LABELS unsanitized)
dio_add_test(tools.test_data COMMAND Python3::Interpreter -B ${here}/test_test_data.py LABELS unsanitized)
dio_add_test(tools.fidelity COMMAND ${here}/with_numpy.sh ${here}/test_fidelity.py LABELS unsanitized)
set_tests_properties(tools.fidelity PROPERTIES RUN_SERIAL ON) # render.fidelity installs into the same folder
dio_add_test(tools.vgpu COMMAND ${here}/replay_vgpu.sh ${Python3_EXECUTABLE})
