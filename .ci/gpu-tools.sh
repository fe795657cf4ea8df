#!/usr/bin/env bash
# Usage: gpu-tools.sh FOLDER, after cmake/debian/kokkos.sh FOLDER
# Adds what compile_for_gpus.py needs: AMD's compiler, and Kokkos's headers configured for each GPU.
set -euo pipefail
source "$(dirname "$0")/../cmake/debian/apt.sh"
root=$(realpath "$1")
[ ! -e "$root/hip-clang++" ] || exit 0

# headers NAME BACKEND MACRO...
# Debian ships the headers of every back end but only OpenMP's library, so these compile and cannot link.
headers() (
  name=$1 backend=$2
  shift 2
  rm -rf "$root/include-$name"
  cp -r "$root/kokkos/usr/include/kokkos" "$root/include-$name"
  cd "$root/include-$name"
  defines=$(printf '#define %s\\n' KOKKOS_ENABLE_SERIAL "KOKKOS_ENABLE_${backend^^}" "$@")
  sed -i "s/^#define KOKKOS_ENABLE_OPENMP\$/$defines/" KokkosCore_config.h
  grep -qx "#define KOKKOS_ENABLE_${backend^^}" KokkosCore_config.h
  sed -i -E "s/^(#include <.*)OPENMP(.hpp>)/\1SERIAL\2\n\1${backend^^}\2/" KokkosCore_Config_{Declare,Fwd}Backend.hpp
  sed -i "/^#define KOKKOS_SETUP_HPP_/a #include <setup/Kokkos_Setup_$backend.hpp>" KokkosCore_Config_SetupBackend.hpp
  sed -i "/^#define DESUL_ATOMICS_CONFIG_HPP_/a #define DESUL_ATOMICS_ENABLE_${backend^^}" desul/atomics/Config.hpp
)
headers sm_90 Cuda KOKKOS_ARCH_HOPPER KOKKOS_ARCH_HOPPER90 KOKKOS_ENABLE_CUDA_CONSTEXPR
for gpu in gfx1100 gfx942; do headers $gpu HIP "KOKKOS_ARCH_AMD_${gpu^^}" "KOKKOS_ARCH_AMD_GPU \"$gpu\""; done

install_packages patchelf
unpack_packages "$root/rocm" forky hipcc libamdhip64-dev
lib=$root/rocm/usr/lib/x86_64-linux-gnu
clang=$(realpath "$root"/rocm/usr/lib/llvm-*/bin/clang | sort -V | tail -n 1)
llvm=${clang%/bin/*}
# The compiler runs on the C library unpacked beside it, which its libraries' own search paths would hide.
patchelf --set-interpreter "$lib/ld-linux-x86-64.so.2" "$clang"
patchelf --force-rpath --set-rpath "$lib:$llvm/lib" "$clang"
find "$lib" "$llvm/lib" -maxdepth 1 -type f \( -name 'libLLVM*.so.*' -o -name 'libclang-cpp.so.*' \) \
  -exec patchelf --remove-rpath {} \;
ln -s "$llvm"/lib/clang/*/amdgcn "$root/rocm/usr/amdgcn"
ln -s "$llvm/bin/clang++" "$root/hip-clang++"
