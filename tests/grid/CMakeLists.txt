voltgrid_add_test(test_grid OWN_MAIN SOURCES ../device_main.cpp grid.cpp LIBRARIES voltgrid Kokkos::kokkos)
