#pragma once

#include "grid/layout.hpp"
#include "grid/pack.hpp"

namespace voltgrid::grid {

/// How far Table::walk looks ahead. An array of slots is this much longer than its layout.
inline constexpr int runs_ahead = 24;

/// N coefficients for every cell, with each distinct run of cells stored once. Most of a picture repeats,
/// so its coefficients come from the cache, and kernels need no special case for uniform regions.
/// Slot 0 is all zeros and stands for the ghosts; padding cells are zero too.
template <class T, int N>
struct Table {
  const int* slots = nullptr;  ///< One for each run of the layout.
  T* pool = nullptr;           ///< [slot][coefficient][cell of the run]

  static constexpr Index slot_size = Index{N} * run_length;

  KOKKOS_FORCEINLINE_FUNCTION int slot(Index at) const {
    return slots[static_cast<std::uint64_t>(at) / run_length];
  }
  /// The first coefficient of a cell; pass it to coefficient() for the others.
  KOKKOS_FORCEINLINE_FUNCTION T* entry(int slot, Index at) const {
    return pool + slot * slot_size + (static_cast<int>(at) & (run_length - 1));
  }
  KOKKOS_FORCEINLINE_FUNCTION T* entry(Index at) const { return entry(slot(at), at); }

  /// entry(), for a walk along a row that reads `Count` coefficients from `First` on: it also looks ahead.
  template <int First = 0, int Count = N>
  KOKKOS_FORCEINLINE_FUNCTION T* walk(Index at) const {
    if constexpr (!on_gpu) {
      const int* soon = slots + static_cast<std::uint64_t>(at) / run_length + runs_ahead;
      if (soon[0] != soon[-1]) {
        VOLTGRID_UNROLL
        for (int k = First; k < First + Count; ++k) look_ahead(entry(soon[0], at) + k * run_length, 0);
      }
    }
    return entry(at);
  }
};

template <int W, class T>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, W> coefficient(const T* entry, int k) {
  return load<W>(entry + k * run_length);
}

template <class T, int W>
KOKKOS_FORCEINLINE_FUNCTION void set_coefficient(T* entry, int k, const Pack<T, W>& value) {
  store(entry + k * run_length, value);
}

}  // namespace voltgrid::grid
