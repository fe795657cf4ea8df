target_sources(voltgrid PRIVATE host_memory.cpp)
