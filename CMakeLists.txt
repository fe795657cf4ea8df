cmake_minimum_required(VERSION 3.25)
project(voltgrid VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(Kokkos 5.0 REQUIRED)
find_package(Catch2 3 REQUIRED)
add_compile_options(-Wall -Wextra)

enable_testing()
add_subdirectory(src)
add_subdirectory(tests)
