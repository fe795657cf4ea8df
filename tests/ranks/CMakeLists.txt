add_executable(test_ranks ../device_main.cpp simulation.cpp)
target_include_directories(test_ranks PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_ranks PRIVATE voltgrid voltgrid_suite Catch2::Catch2)
foreach(ranks 2 3 4)
  add_test(NAME "ranks: library on ${ranks}" COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:test_ranks>)
  set_tests_properties("ranks: library on ${ranks}" PROPERTIES ENVIRONMENT "${launch_environment}" TIMEOUT 600)
endforeach()
set_property(TEST "ranks: library on 2" APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=3)

add_executable(two_spheres ${PROJECT_SOURCE_DIR}/docs/two_spheres.cpp)
target_link_libraries(two_spheres PRIVATE voltgrid::voltgrid Kokkos::kokkos MPI::MPI_CXX)
add_test(NAME "ranks: two_spheres" COMMAND ${MPIEXEC_EXECUTABLE} -n 4 $<TARGET_FILE:two_spheres>)
set_tests_properties("ranks: two_spheres" PROPERTIES ENVIRONMENT "${launch_environment};OMP_NUM_THREADS=1"
  PASS_REGULAR_EXPRESSION "0[.]148[0-9] pF, 0[.]33[0-9] V")

voltgrid_add_pytest("ranks: program" ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE}
  ${launch_environment})
