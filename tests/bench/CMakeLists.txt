voltgrid_add_test(test-suite SOURCES suite.cpp LIBRARIES voltgrid_suite)
