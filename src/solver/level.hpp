#pragma once

#include <memory>

#include "grid/catalog.hpp"
#include "solver/stencil.hpp"

namespace voltgrid::solver {

/// A grid and the next coarser one. Along a halved axis, coarse cell I is fine cell 2I.
struct Coarsening {
  Layout fine;
  bool halved[3] = {false, false, false};

  KOKKOS_FORCEINLINE_FUNCTION int to_fine(int axis, int i) const { return halved[axis] ? 2 * i : i; }

  /// The coarse cells that the fine block's cells lie on, or just above.
  Block under_fine_block() const {
    Block block = fine.block();
    for (int axis = 0; axis < 3; ++axis) {
      if (!halved[axis]) continue;
      block.first[axis] = fine.low[axis] / 2;
      block.cells[axis] = (fine.low[axis] + fine.held[axis] + 1) / 2 - block.first[axis];
    }
    return block;
  }

  /// Whether a fine cell lies between coarse cell i and its neighbour on one side (-1 or 1). None does at the
  /// seam of a periodic axis of odd length.
  KOKKOS_FORCEINLINE_FUNCTION bool has_gap(int axis, int i, int side) const {
    const int n = fine.cells[axis];
    return halved[axis] && !(fine.periodic[axis] && n % 2 == 1 && i == (side < 0 ? 0 : n / 2));
  }

  /// The same along x for a pack, as ones and zeros.
  template <class Real, int W>
  KOKKOS_FORCEINLINE_FUNCTION Pack<Real, W> gaps(int x, int side) const {
    const int end = side < 0 ? 0 : fine.cells[0] / 2;
    return with_lane(grid::splat<W>(Real(halved[0])), end - x, Real(has_gap(0, end, side)));
  }
};

/// The weight of each coarse cell in the 3^D fine cells around it, numbered like a Box.
template <int D, class Real>
using Weights = grid::Table<Real, Box<D>::points>;

/// One row of fine cells, as a pack of coarse cells sees it: the cells under it, and those on either side.
template <class Real, int W>
struct FineRow {
  const Real *left, *low, *high;  ///< The cell before the two packs, and the packs.
  bool halved;

  KOKKOS_FORCEINLINE_FUNCTION void look_ahead() const {
    grid::look_ahead(low);
    grid::look_ahead(high);
  }

  /// dx is -1, 0 or 1; k picks a table's coefficient.
  KOKKOS_FORCEINLINE_FUNCTION Pack<Real, W> operator()(int dx, int k = 0) const {
    const auto first = grid::coefficient<W>(low, k);
    if (!halved) return first;  // The cells on either side then have no weight.
    const auto second = grid::coefficient<W>(high, k);
    if (dx == 0) return grid::every_other<0>(first, second);
    const auto odd = grid::every_other<1>(first, second);
    return dx > 0 ? odd : from_left(odd, left[k * grid::run_length]);
  }
};

/// The row at (dy, dz) from a pack of coarse cells. place_of(offset) gives a pointer to a fine cell's data.
template <class Real, int W, class PlaceOf>
KOKKOS_FORCEINLINE_FUNCTION FineRow<Real, W> fine_row(const Coarsening& step, const Cell& coarse, int dy,
                                                      int dz, const PlaceOf& place_of) {
  const int x = step.to_fine(0, coarse.x);
  const Index at = step.fine.offset(x, step.fine.wrap(1, step.to_fine(1, coarse.y) + dy),
                                    step.fine.wrap(2, step.to_fine(2, coarse.z) + dz));
  return {place_of(at - x + step.fine.wrap(0, x - 1)), place_of(at), place_of(at + W), step.halved[0]};
}

/// One row of a table, as a pack sees it: its own cells, and their neighbours along x.
template <class Real, int W>
struct TableRow {
  const Real *left, *own, *right;
  int last;  ///< The lane whose neighbour is `right`, if the row ends inside the pack.

  template <int N>
  KOKKOS_FORCEINLINE_FUNCTION TableRow(const grid::Table<Real, N>& table, const Layout& layout,
                                       const Cell& cell, int dy, int dz) {
    const Index row = layout.offset(0, layout.wrap(1, cell.y + dy), layout.wrap(2, cell.z + dz));
    const int end = layout.closed[0] ? Kokkos::min(cell.x + W, layout.cells[0]) : cell.x + W;
    left = table.entry(row + layout.wrap(0, cell.x - 1));
    own = table.entry(row + cell.x);
    right = table.entry(row + layout.wrap(0, end));
    last = end - 1 - cell.x;
  }

  KOKKOS_FORCEINLINE_FUNCTION Pack<Real, W> operator()(int dx, int k) const {
    const auto middle = grid::coefficient<W>(own, k);
    if (dx == 0) return middle;
    if (dx < 0) return from_left(middle, left[k * grid::run_length]);
    const Real beyond = right[k * grid::run_length];
    const auto shifted = from_right(middle, beyond);
    return last == W - 1 ? shifted : with_lane(shifted, last, beyond);
  }
};

/// One grid of the hierarchy. Its operator is a Star on the finest and a Box on the others. Each row is
/// divided by its l1 diagonal D, which is the extra coefficient, so the eigenvalues lie in [0, 1].
template <class Real>
struct Level {
  Layout layout;
  /// The rows that this rank derives from the finer level. They are fewer than `layout`'s only on the first
  /// level that every rank holds whole.
  Layout derived;
  std::unique_ptr<grid::Halo> halo;
  Coarsening from_finer;

  grid::Catalog operator_slots, weight_slots;
  grid::Buffer<Real> operator_pool, weight_pool;

  Real* rhs = nullptr;  ///< The right-hand side over D.
  Real* work[2] = {nullptr, nullptr};
  grid::Buffer<Real> repeat_work[2];  ///< For a cycle that visits the level more than once.

  template <class S>
  [[nodiscard]] typename S::template Table<Real> table() const {
    return {operator_slots.slots, operator_pool.data};
  }
  template <int D>
  [[nodiscard]] Weights<D, Real> weights() const {
    return {weight_slots.slots, weight_pool.data};
  }
};

}  // namespace voltgrid::solver
