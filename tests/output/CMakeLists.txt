voltgrid_add_test(test_output SOURCES files.cpp plots.cpp LIBRARIES voltgrid_io)
