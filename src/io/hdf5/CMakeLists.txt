target_sources(voltgrid_io PRIVATE hdf5.cpp)
