# The benchmark geometries. The tests use them too.
add_library(voltgrid_suite STATIC suite.cpp noise.cpp)
target_include_directories(voltgrid_suite PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
# A fused multiply-add rounds differently, and would move cells between regions from one machine to the next.
target_compile_options(voltgrid_suite PRIVATE -ffp-contract=off)

if(NOT VOLTGRID_BENCH)
  return()
endif()
find_package(benchmark 1.7 REQUIRED)
add_subdirectory(hypre)

# A library of its own, so that only these files go through the GPU compiler.
add_library(voltgrid_bench_kernels STATIC kernels.cpp time_step.cpp)
target_link_libraries(voltgrid_bench_kernels PRIVATE voltgrid voltgrid_suite Kokkos::kokkos benchmark::benchmark)

add_custom_target(voltgrid_commit BYPRODUCTS commit.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/commit.cpp -P ${PROJECT_SOURCE_DIR}/cmake/WriteCommit.cmake)

add_executable(voltgrid-bench main.cpp features.cpp harness.cpp solves.cpp workers.cpp ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
target_compile_definitions(voltgrid-bench PRIVATE VOLTGRID_ARCH="$<IF:$<BOOL:${VOLTGRID_ARCH}>,${VOLTGRID_ARCH},default>")
target_link_libraries(voltgrid-bench PRIVATE voltgrid_bench_kernels voltgrid_suite voltgrid_io benchmark::benchmark
                                             CLI11::CLI11 fmt::fmt-header-only)
if(VOLTGRID_MPI)
  set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS VOLTGRID_MPI)
endif()
if(TARGET voltgrid-hypre)
  add_dependencies(voltgrid-bench voltgrid-hypre)
endif()

get_target_property(benchmark_type benchmark::benchmark TYPE)
if(VOLTGRID_STATIC AND benchmark_type STREQUAL "SHARED_LIBRARY")
  add_custom_command(TARGET voltgrid-bench POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy_if_different
    $<TARGET_SONAME_FILE:benchmark::benchmark> $<TARGET_FILE_DIR:voltgrid-bench>)
endif()

file(GLOB stored_results CONFIGURE_DEPENDS results/*.json)
add_custom_target(report USES_TERMINAL VERBATIM WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  COMMAND voltgrid-bench --cases=blobs --benchmark_min_time=0.05 --benchmark_repetitions=5
          --benchmark_report_aggregates_only=true --benchmark_out=this-device.json
  COMMAND voltgrid_cli compare this-device.json ${stored_results} -o ${PROJECT_BINARY_DIR}/comparison.html)
