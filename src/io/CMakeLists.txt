# Files in and out: run files, pictures and results. Nothing here includes Kokkos.
add_library(voltgrid_io STATIC)
target_link_libraries(voltgrid_io PUBLIC voltgrid hdf5::hdf5_hl hdf5::hdf5 nlohmann_json::nlohmann_json
                                         fmt::fmt-header-only)

if(VOLTGRID_MPI)
  target_link_libraries(voltgrid_io PUBLIC MPI::MPI_CXX)
endif()

add_subdirectory(compare)
add_subdirectory(geometry)
add_subdirectory(hdf5)
add_subdirectory(picture)
add_subdirectory(plot)
add_subdirectory(result)
add_subdirectory(run)
