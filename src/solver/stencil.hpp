// The operator in flux form: (A u)_i = leak_i u_i + sum_j g_ij (u_i - u_j). Cells that are not unknowns have
// only zeros. The diagonal is never stored in place of the leak: rounding it would lose the smallest
// eigenvalues.
#pragma once

#include "grid/table.hpp"

namespace voltgrid::solver {

using grid::Cell;
using grid::Index;
using grid::Layout;
using grid::Pack;

/// The cells that one is linked to: those across its faces, or all in the box of 3^D around it.
template <int D, bool IsBox>
struct Stencil {
  static constexpr int dimensions = D;
  static constexpr int depth = D == 3 ? 1 : 0;  ///< The reach along z.
  static constexpr int points = !IsBox ? 2 * D + 1 : D == 3 ? 27 : 9;

  // A table holds a conductance for each point, the leak in the centre's place, and two more numbers.
  static constexpr int leak = IsBox ? points / 2 : 2 * D;
  static constexpr int extra = points;
  static constexpr int inverse_diagonal = points + 1;
  template <class T>
  using Table = grid::Table<T, points + 2>;

  /// Of the point at an offset, or -1. A star's points are numbered like a cell's faces.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int index(int dx, int dy, int dz) {
    if (IsBox) return dx + 1 + 3 * (dy + 1) + 9 * (dz + depth);
    if (dx * dx + dy * dy + dz * dz > 1) return -1;
    return dx != 0 ? (dx + 1) / 2 : dy != 0 ? 2 + (dy + 1) / 2 : dz != 0 ? 4 + (dz + 1) / 2 : leak;
  }
};

template <int D>
using Star = Stencil<D, false>;
template <int D>
using Box = Stencil<D, true>;

/// A u for one pack, in the precision of the table's `entry`. `u` points at the pack.
template <class S, int W, class Real, class T>
KOKKOS_FORCEINLINE_FUNCTION Pack<Real, W> apply(const Real* entry, const T* u, const Layout& layout) {
  grid::look_ahead(u + (S::depth == 1 ? layout.plane_stride : 0) + layout.row_stride);
  const auto own = grid::convert<Real>(grid::load<W>(u));
  Pack<Real, W> sum[3] = {{}, grid::coefficient<W>(entry, S::leak) * own, {}};  // Three short chains.
  VOLTGRID_UNROLL
  for (int dz = -S::depth; dz <= S::depth; ++dz) {
    VOLTGRID_UNROLL
    for (int dy = -1; dy <= 1; ++dy) {
      if (S::index(0, dy, dz) < 0) continue;
      const T* row = u + dy * layout.row_stride + dz * layout.plane_stride;
      const auto middle = grid::convert<Real>(grid::load<W>(row));
      if (dy != 0 || dz != 0) sum[1] += grid::coefficient<W>(entry, S::index(0, dy, dz)) * (own - middle);
      if (S::index(1, dy, dz) < 0) continue;
      sum[0] += grid::coefficient<W>(entry, S::index(-1, dy, dz)) * (own - from_left(middle, Real(row[-1])));
      sum[2] += grid::coefficient<W>(entry, S::index(1, dy, dz)) * (own - from_right(middle, Real(row[W])));
    }
  }
  return sum[1] + (sum[0] + sum[2]);
}

}  // namespace voltgrid::solver
