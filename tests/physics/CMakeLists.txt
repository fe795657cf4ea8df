voltgrid_add_test(test_physics OWN_MAIN
  SOURCES ../device_main.cpp accuracy.cpp convergence.cpp direct.cpp features.cpp limits.cpp properties.cpp
  LIBRARIES voltgrid voltgrid_suite)
