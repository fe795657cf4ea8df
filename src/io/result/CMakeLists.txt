target_sources(voltgrid_io PRIVATE columns.cpp csv.cpp gathered_fields.cpp pending_files.cpp result_reader.cpp result_writer.cpp summary.cpp sweep_table.cpp)
