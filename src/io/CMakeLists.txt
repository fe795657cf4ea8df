# Files in and out: run files, pictures and results. Nothing here includes Kokkos.
find_package(HDF5 1.10 REQUIRED COMPONENTS C HL)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(fmt 9 REQUIRED)

add_library(voltgrid_io STATIC)
target_link_libraries(voltgrid_io PUBLIC voltgrid hdf5::hdf5_hl hdf5::hdf5 nlohmann_json::nlohmann_json
                                         fmt::fmt-header-only)

add_subdirectory(compare)
add_subdirectory(geometry)
add_subdirectory(hdf5)
add_subdirectory(picture)
add_subdirectory(plot)
add_subdirectory(result)
add_subdirectory(run)
