#!/usr/bin/env bash
# Usage: kokkos.sh FOLDER
# Debian's stable releases have no Kokkos 5. This unpacks the OpenMP one of Debian unstable into FOLDER, with
# Catch2 3, and writes FOLDER/cache.cmake for `cmake -C`.
set -euo pipefail
source "$(dirname "$0")/apt.sh"
root=$(realpath -m "$1")
[ ! -e "$root/cache.cmake" ] || exit 0

if grep -qx VERSION_CODENAME=bookworm /etc/os-release; then
  unpack_packages "$root/catch2" bookworm-backports libcatch2-dev
else
  install_packages libcatch2-dev
fi

unpack_packages "$root/kokkos" sid libkokkos-dev kokkos
lib=$root/kokkos/usr/lib/$(g++ -print-multiarch)
# The CMake package hard-codes /usr/include, and names two empty archives that Debian leaves out.
sed -i "s|\"/usr/include/kokkos|\"\${_IMPORT_PREFIX}/include/kokkos|" "$lib/cmake/Kokkos/KokkosTargets.cmake"
for name in algorithms simd; do [ -e "$lib/libkokkos$name.a" ] || ar rc "$lib/libkokkos$name.a"; done

# That Kokkos needs its own, newer C and C++ libraries, so the programs start through their loader.
loader=("$lib"/ld-linux*.so.*)
cat >"$root/cache.cmake" <<END
set(CMAKE_PREFIX_PATH [[$root/kokkos/usr;$root/catch2/usr]] CACHE STRING "")
set(CMAKE_REQUIRE_FIND_PACKAGE_Kokkos ON CACHE BOOL "")
set(OpenMP_gomp_LIBRARY [[$lib/libgomp.so.1]] CACHE FILEPATH "")
set(CMAKE_EXE_LINKER_FLAGS
  [["-Wl,--allow-shlib-undefined,--disable-new-dtags,-rpath,$lib,--dynamic-linker=${loader[0]}"]] CACHE STRING "")
END
