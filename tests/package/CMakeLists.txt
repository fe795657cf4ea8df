# The projects that these tests configure get this build's compiler and Kokkos.
set(cache "")
foreach(name CMAKE_BUILD_TYPE CMAKE_CXX_COMPILER CMAKE_CXX_FLAGS CMAKE_EXE_LINKER_FLAGS Kokkos_DIR OpenMP_gomp_LIBRARY)
  if(${name})
    string(APPEND cache "set(${name} [[${${name}}]] CACHE STRING \"\")\n")
  endif()
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/cache.cmake "${cache}")

voltgrid_add_pytest(package ENVIRONMENT CMAKE=${CMAKE_COMMAND} VOLTGRID_BUILD=${PROJECT_BINARY_DIR})
