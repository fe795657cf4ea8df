target_sources(voltgrid PRIVATE conjugate_gradients.cpp convergence.cpp equations.cpp hierarchy_setup.cpp multigrid.cpp
                                solver.cpp sweeps.cpp)
