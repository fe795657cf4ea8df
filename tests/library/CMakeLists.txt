voltgrid_add_test(test_library OWN_MAIN SOURCES ../device_main.cpp device_simulation.cpp
  LIBRARIES voltgrid voltgrid_suite Kokkos::kokkos)

add_executable(particle_in_cell ${PROJECT_SOURCE_DIR}/docs/particle_in_cell.cpp)
target_link_libraries(particle_in_cell PRIVATE voltgrid::voltgrid Kokkos::kokkos)
add_test(NAME particle_in_cell COMMAND particle_in_cell)
set_property(TEST particle_in_cell PROPERTY PASS_REGULAR_EXPRESSION "period: (0[.]99|1[.]00)[0-9] plasma periods")
