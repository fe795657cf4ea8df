voltgrid_add_test(test-suite SOURCES suite.cpp LIBRARIES voltgrid_suite)

if(TARGET voltgrid-bench)
  set(bench_program $<TARGET_FILE:voltgrid-bench>)
endif()
voltgrid_add_pytest(compare ENVIRONMENT VOLTGRID_BENCH=${bench_program})
