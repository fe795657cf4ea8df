// Where kernels run, and the few figures that depend on it.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define VOLTGRID_GPU
#endif

// An array stays in registers only if every loop that indexes it is unrolled.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define VOLTGRID_UNROLL _Pragma("unroll")
#define VOLTGRID_ROLLED _Pragma("unroll 1")
#elif defined(VOLTGRID_GPU) || defined(__SANITIZE_ADDRESS__)
#define VOLTGRID_UNROLL
#define VOLTGRID_ROLLED
#else
#define VOLTGRID_UNROLL _Pragma("GCC unroll 64")
#define VOLTGRID_ROLLED _Pragma("GCC unroll 1")
#endif

// AMD's compiler moves all the loads of an unrolled loop to the front, even if their values then spill.
#ifdef __HIP_DEVICE_COMPILE__
#define VOLTGRID_UNROLL_IF_IT_FITS VOLTGRID_ROLLED
#else
#define VOLTGRID_UNROLL_IF_IT_FITS VOLTGRID_UNROLL
#endif

namespace voltgrid::grid {

using Space = Kokkos::DefaultExecutionSpace;

// Unless told that blocks are smaller, AMD's compiler keeps to the registers of a block of 1024, and spills.
#ifdef KOKKOS_ENABLE_HIP
using Bounds = Kokkos::LaunchBounds<256, 1>;
#else
using Bounds = Kokkos::LaunchBounds<>;
#endif

/// The threads of the host that go with an instance.
template <class Instance>
Kokkos::DefaultHostExecutionSpace host_of(const Instance& space) {
  if constexpr (std::is_same_v<Instance, Kokkos::DefaultHostExecutionSpace>)
    return space;
  else
    return {};
}

/// Offsets into arrays are 64 bits wide at every size.
using Index = std::int64_t;

#ifdef VOLTGRID_GPU
inline constexpr bool on_gpu = true;
inline constexpr int vector_bytes = 16;  // The widest load of one thread.
#else
inline constexpr bool on_gpu = false;
#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif
#endif

/// How many cells of a row a kernel takes at once.
template <class T>
inline constexpr int lanes = vector_bytes / sizeof(T);

/// The same, for kernels that hold dozens of values for each cell.
template <class T>
inline constexpr int narrow_lanes = on_gpu ? 1 : lanes<T>;

/// Rows are divided into runs of this many cells; see Table.
inline constexpr int run_length = on_gpu ? 8 : 16;

}  // namespace voltgrid::grid
