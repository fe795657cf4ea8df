#!/usr/bin/env bash
# From a fresh Debian or Ubuntu machine to a result, on the processor.
set -euo pipefail
cd "$(dirname "$0")"
source cmake/debian/apt.sh

usage() {
  cat <<'END'
Usage: ./quickstart.sh [example|test|configure] [CMAKE_OPTION...]

Installs the packages that are missing (through sudo, unless run as root), configures build/PRESET, and then:
  example    builds the program and solves inputs/electrodes.png (the default)
  test       builds everything and runs the tests
  configure  stops

VOLTGRID_PRESET is "openmp" (the default), "mpi", "portable" or "sanitize".
VOLTGRID_KOKKOS says where Kokkos comes from: "debian" unpacks it from apt's Debian mirror, and is the default
where apt has one; "cmake" takes an installed Kokkos, or else downloads the upstream release.
END
}

job=example
case ${1:-} in
  -h | --help) usage; exit ;;
  example | test | configure) job=$1; shift ;;
  "" | -*) ;;
  *) echo "quickstart.sh: there is no job named '$1'" >&2; usage >&2; exit 2 ;;
esac
case ${VOLTGRID_KOKKOS:-} in
  "" | debian | cmake) ;;
  *) echo "quickstart.sh: VOLTGRID_KOKKOS is '$VOLTGRID_KOKKOS', not debian or cmake" >&2; exit 2 ;;
esac
preset=${VOLTGRID_PRESET:-openmp}
case $preset in
  openmp | portable | sanitize) ;;
  mpi) install_packages libhdf5-openmpi-dev libopenmpi-dev openmpi-bin ;;
  *) echo "quickstart.sh: VOLTGRID_PRESET is '$preset', not openmp, mpi, portable or sanitize" >&2; exit 2 ;;
esac

install_packages ca-certificates cmake g++ git ninja-build nlohmann-json3-dev \
  lib{benchmark,cli11,deflate,fmt,hdf5,jpeg,png,stb,tiff}-dev zlib1g-dev \
  fonts-dejavu-core python3-{h5netcdf,h5py,netcdf4,numpy,pil,pytest,scipy,xarray}

options=()
if [ -z "${VOLTGRID_KOKKOS:-}" ] && { [ -e build/debian/cache.cmake ] || [ -n "$(debian_mirror)" ]; }; then
  VOLTGRID_KOKKOS=debian
fi
if [ "${VOLTGRID_KOKKOS:-}" = debian ]; then
  cmake/debian/kokkos.sh build/debian
  options=(-C build/debian/cache.cmake)
else
  install_packages catch2
fi
cmake --preset "$preset" "${options[@]}" "$@"

# Ninja's own choice, two jobs more than cores, only costs memory.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
case $job in
  example)
    cmake --build --preset "$preset" --target voltgrid_cli
    set -x
    "build/$preset/voltgrid" solve inputs/electrodes.png --voltage 1=100 --voltage rest=0
    ;;
  test)
    cmake --build --preset "$preset"
    ctest --preset "$preset"
    ;;
esac
