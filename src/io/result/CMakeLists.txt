target_sources(voltgrid_io PRIVATE csv.cpp gathered_fields.cpp pending_files.cpp result_reader.cpp result_writer.cpp summary.cpp sweep_table.cpp)
