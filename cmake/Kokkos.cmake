# Provides Kokkos::kokkos: the parent project's, an installed one, or else the upstream release, built here.
set(VOLTGRID_BACKEND "" CACHE STRING "OPENMP, CUDA or HIP; empty takes whichever Kokkos is installed")

if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos 5.0 QUIET)
  if(Kokkos_FOUND)
    message(STATUS "Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}): ${Kokkos_DIR}")
    # Kokkos runs on the GPU whenever it has one, so a mismatch would silently build for another device.
    set(default_device ${Kokkos_DEVICES})
    list(FILTER default_device INCLUDE REGEX "^(CUDA|HIP|SYCL)$")
    if(NOT default_device)
      set(default_device ${Kokkos_DEVICES})
    endif()
    if(VOLTGRID_BACKEND AND NOT VOLTGRID_BACKEND IN_LIST default_device)
      message(FATAL_ERROR
        "This build is for ${VOLTGRID_BACKEND}, but the Kokkos in ${Kokkos_DIR} runs on ${default_device}. "
        "Configure again with --fresh and either -DKokkos_ROOT=<another installation>, or "
        "-DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON to download one.")
    endif()
  else()
    message(STATUS "No Kokkos 5 is installed: downloading 5.2.2")
    option(Kokkos_ENABLE_OPENMP "Run host kernels on all cores" ON)
    if(VOLTGRID_BACKEND)
      set(Kokkos_ENABLE_${VOLTGRID_BACKEND} ON CACHE BOOL "The back end that VOLTGRID_BACKEND names")
    endif()
    if(VOLTGRID_BACKEND STREQUAL "CUDA")
      option(Kokkos_ENABLE_CUDA_CONSTEXPR "Let kernels call constexpr functions" ON)
    endif()
    include(FetchContent)
    FetchContent_Declare(Kokkos SYSTEM
      URL https://github.com/kokkos/kokkos/releases/download/5.2.2/kokkos-5.2.2.tar.gz
      URL_HASH SHA256=d6557aaef39302282a15f9c770433d1fcdf4e961dfd6d9ed726b9d0d0f546b9f)
    FetchContent_MakeAvailable(Kokkos)
  endif()
endif()
