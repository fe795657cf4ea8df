// Where kernels run, and the few figures that depend on it.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define VOLTGRID_GPU
#endif

// A GPU keeps an array in registers only if every loop that indexes it is unrolled. A processor has
// a cache for that, and would only take longer to compile the long loops.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define VOLTGRID_UNROLL _Pragma("unroll")
#define VOLTGRID_UNROLL_ON_DEVICE _Pragma("unroll")
#define VOLTGRID_ROLLED _Pragma("unroll 1")
#elif defined(VOLTGRID_GPU) || defined(__SANITIZE_ADDRESS__)
#define VOLTGRID_UNROLL
#define VOLTGRID_UNROLL_ON_DEVICE
#define VOLTGRID_ROLLED
#else
#define VOLTGRID_UNROLL _Pragma("GCC unroll 64")
#define VOLTGRID_UNROLL_ON_DEVICE VOLTGRID_ROLLED
#define VOLTGRID_ROLLED _Pragma("GCC unroll 1")
#endif

namespace voltgrid::grid {

using Space = Kokkos::DefaultExecutionSpace;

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
