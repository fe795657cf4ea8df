# The library: everything that runs on the device. Kokkos is private, so that only these files need
# the GPU compiler.
add_library(voltgrid)
add_library(voltgrid::voltgrid ALIAS voltgrid)
target_include_directories(voltgrid PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(voltgrid PUBLIC cxx_std_20)
target_link_libraries(voltgrid PRIVATE Kokkos::kokkos)

add_subdirectory(grid)
add_subdirectory(solver)
add_subdirectory(physics)
add_subdirectory(selftest)

if(VOLTGRID_PROGRAM)
  add_subdirectory(io)
  add_subdirectory(cli)
endif()
