target_sources(voltgrid PRIVATE
  catalog.cpp device.cpp division.cpp halo.cpp host_memory.cpp launch.cpp wavefront.cpp workspace.cpp)
if(VOLTGRID_MPI)
  target_sources(voltgrid PRIVATE messages_mpi.cpp world_mpi.cpp)
  target_link_libraries(voltgrid PRIVATE MPI::MPI_CXX)
else()
  target_sources(voltgrid PRIVATE without_mpi.cpp)
endif()
