# A project that uses voltgrid: an installed one, or the repository at VOLTGRID_URL.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

find_package(Kokkos 5.0 REQUIRED)
if(VOLTGRID_URL)
  include(FetchContent)
  FetchContent_Declare(voltgrid GIT_REPOSITORY ${VOLTGRID_URL} GIT_TAG ${VOLTGRID_COMMIT})
  FetchContent_MakeAvailable(voltgrid)
else()
  find_package(voltgrid 0.1 REQUIRED)
endif()

add_executable(plates plates.cpp)
target_link_libraries(plates PRIVATE voltgrid::voltgrid Kokkos::kokkos)
