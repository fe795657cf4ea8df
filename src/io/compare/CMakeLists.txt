target_sources(voltgrid_io PRIVATE baseline.cpp chart.cpp comparison.cpp report.cpp results.cpp table.cpp)
