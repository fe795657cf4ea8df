target_sources(voltgrid PRIVATE catalog.cpp device.cpp host_memory.cpp launch.cpp wavefront.cpp workspace.cpp)
