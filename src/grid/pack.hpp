// Kernels are written once, on packs of neighbouring cells: a vector register on a processor, and one
// thread's registers on a GPU. Kokkos's simd has no shuffles, and is one lane wide on a GPU.
#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

#include "grid/space.hpp"

namespace voltgrid::grid {

template <class T, int W>
struct Pack {
  static constexpr bool native = false;
  alignas(W * sizeof(T) < 16 ? W * sizeof(T) : 16) T lane[W];
};

#ifndef VOLTGRID_GPU
template <class T, int W>
  requires(W > 1)
struct Pack<T, W> {
  static constexpr bool native = true;
  T lane __attribute__((vector_size(W * sizeof(T))));
};
#endif

/// Fills `result`: at once with `whole` if it is a vector register, else with `each` for every lane `i`.
#define VOLTGRID_LANEWISE(result, whole, each)           \
  if constexpr (decltype(result)::native) {              \
    result.lane = whole;                                 \
  } else {                                               \
    VOLTGRID_UNROLL                                      \
    for (int i = 0; i < W; ++i) result.lane[i] = (each); \
  }

template <int W, class T>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> splat(T value) {
  Pack<T, W> result;
  VOLTGRID_LANEWISE(result, value - decltype(result.lane){}, value)
  return result;
}

#define VOLTGRID_ARITHMETIC(op)                                                                        \
  template <class T, int W>                                                                            \
  KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> operator op(const Pack<T, W>& a, const Pack<T, W>& b) {       \
    Pack<T, W> result;                                                                                 \
    VOLTGRID_LANEWISE(result, a.lane op b.lane, a.lane[i] op b.lane[i])                                \
    return result;                                                                                     \
  }                                                                                                    \
  template <class T, int W>                                                                            \
  KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> operator op(std::type_identity_t<T> a, const Pack<T, W>& b) { \
    return splat<W>(a) op b;                                                                           \
  }                                                                                                    \
  template <class T, int W>                                                                            \
  KOKKOS_FORCEINLINE_FUNCTION void operator op##=(Pack<T, W>& a, const Pack<T, W>& b) {                \
    a = a op b;                                                                                        \
  }
VOLTGRID_ARITHMETIC(+)
VOLTGRID_ARITHMETIC(-)
VOLTGRID_ARITHMETIC(*)
VOLTGRID_ARITHMETIC(/)
VOLTGRID_ARITHMETIC(|)
VOLTGRID_ARITHMETIC(^)
#undef VOLTGRID_ARITHMETIC

/// `from` is aligned to the pack.
template <int W, class T>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> load(const T* from) {
  if constexpr (on_gpu) {
    return *reinterpret_cast<const Pack<T, W>*>(from);
  } else {
    Pack<T, W> result;
    std::memcpy(&result.lane, from, sizeof result);
    return result;
  }
}

/// Asks a processor for the memory that a walk along a row will soon reach. Its own prefetcher keeps too few
/// lines in flight, and stops at every page.
KOKKOS_FORCEINLINE_FUNCTION void look_ahead([[maybe_unused]] const void* from,
                                            [[maybe_unused]] int bytes = 4096) {
#ifndef VOLTGRID_GPU
  __builtin_prefetch(static_cast<const char*>(from) + bytes);
#endif
}

/// A load from memory that the kernel has not touched yet.
template <int W, class T>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> stream(const T* from) {
  look_ahead(from);
  return load<W>(from);
}

template <class T, int W>
KOKKOS_FORCEINLINE_FUNCTION void store(T* to, const Pack<T, W>& value) {
  look_ahead(to);
  if constexpr (on_gpu)
    *reinterpret_cast<Pack<T, W>*>(to) = value;
  else
    std::memcpy(to, &value.lane, sizeof value);
}

template <class U, class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<U, W> convert(const Pack<T, W>& a) {
  Pack<U, W> result;
  VOLTGRID_UNROLL
  for (int i = 0; i < W; ++i) result.lane[i] = static_cast<U>(a.lane[i]);
  return result;
}

/// a > b ? yes : no, in each lane.
template <class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> if_greater(const Pack<T, W>& a, const Pack<T, W>& b,
                                                  const Pack<T, W>& yes, const Pack<T, W>& no) {
  Pack<T, W> result;
  VOLTGRID_LANEWISE(result, a.lane > b.lane ? yes.lane : no.lane,
                    a.lane[i] > b.lane[i] ? yes.lane[i] : no.lane[i])
  return result;
}

/// test > 0 ? value : 0, in each lane.
template <class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> where_positive(const Pack<T, W>& test, const Pack<T, W>& value) {
  return if_greater(test, Pack<T, W>{}, value, Pack<T, W>{});
}

template <class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> larger(const Pack<T, W>& a, const Pack<T, W>& b) {
  return if_greater(a, b, a, b);
}

template <class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> magnitude(const Pack<T, W>& a) {
  return larger(a, 0 - a);
}

/// 1 / a, or 0 where a is not positive.
template <class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> reciprocal(const Pack<T, W>& a) {
  return where_positive(a, 1 / larger(a, splat<W>(Kokkos::Experimental::norm_min_v<T>)));
}

/// The bits that are set in any lane.
template <class T, int W>
KOKKOS_FORCEINLINE_FUNCTION T bits_in_any(const Pack<T, W>& a) {
  T bits = 0;
  VOLTGRID_UNROLL
  for (int i = 0; i < W; ++i) bits |= a.lane[i];
  return bits;
}

/// 0, 1, 2, ...
template <class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> lane_numbers() {
  Pack<T, W> result;
  VOLTGRID_UNROLL
  for (int i = 0; i < W; ++i) result.lane[i] = static_cast<T>(i);
  return result;
}

/// `a` with `value` in lane `which`, if there is such a lane.
template <class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> with_lane(const Pack<T, W>& a, int which, T value) {
  return if_greater(magnitude(static_cast<T>(which) - lane_numbers<T, W>()), Pack<T, W>{}, a,
                    splat<W>(value));
}

namespace detail {

/// Lane i is lane First + i / 2 * Two + i % 2 * One of a and b joined.
template <int First, int One, int Two, class T, int W, int... I>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> pick(const Pack<T, W>& a, const Pack<T, W>& b,
                                            std::integer_sequence<int, I...>) {
#ifndef VOLTGRID_GPU
  if constexpr (Pack<T, W>::native)
    return {__builtin_shufflevector(a.lane, b.lane, (First + I / 2 * Two + I % 2 * One)...)};
  else
#endif
    return {
        {(First + I / 2 * Two + I % 2 * One < W ? a : b).lane[(First + I / 2 * Two + I % 2 * One) % W]...}};
}

template <int First, int One, int Two, class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> pick(const Pack<T, W>& a, const Pack<T, W>& b) {
  return pick<First, One, Two>(a, b, std::make_integer_sequence<int, W>{});
}

}  // namespace detail

/// Each cell's left neighbour, given the one beyond the pack.
template <class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> from_left(const Pack<T, W>& a, T beyond) {
  return detail::pick<W - 1, 1, 2>(splat<W>(beyond), a);
}

template <class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> from_right(const Pack<T, W>& a, T beyond) {
  return detail::pick<1, 1, 2>(a, splat<W>(beyond));
}

/// The even cells of two consecutive packs, or the odd ones.
template <int Parity, class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> every_other(const Pack<T, W>& low, const Pack<T, W>& high) {
  return detail::pick<Parity, 2, 4>(low, high);
}

/// Undoes every_other: the first of the two consecutive packs, or the second.
template <int Half, class T, int W>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> interleave(const Pack<T, W>& even, const Pack<T, W>& odd) {
  static_assert(W % 2 == 0);
  return detail::pick<Half * W / 2, W, 1>(even, odd);
}

#undef VOLTGRID_LANEWISE

}  // namespace voltgrid::grid
