add_executable(voltgrid_cli
  main.cpp failure.cpp job.cpp outcome.cpp outputs.cpp progress.cpp report.cpp session.cpp
  compare.cpp inspect.cpp line.cpp line_drawing.cpp plot.cpp selftest.cpp solve.cpp sweep.cpp)
set_target_properties(voltgrid_cli PROPERTIES OUTPUT_NAME voltgrid)
target_compile_definitions(voltgrid_cli PRIVATE VOLTGRID_VERSION="${PROJECT_VERSION}")
target_link_libraries(voltgrid_cli PRIVATE voltgrid_io CLI11::CLI11 libdeflate::libdeflate Threads::Threads)
# No time is spent in these files, and optimising them fully takes long, CLI11 most of all.
target_compile_options(voltgrid_cli PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
