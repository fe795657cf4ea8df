voltgrid_add_test(test_solver OWN_MAIN SOURCES ../device_main.cpp kernels.cpp LIBRARIES voltgrid Kokkos::kokkos)
