target_sources(voltgrid_io PRIVATE bounds.cpp build_problem.cpp selection.cpp)
