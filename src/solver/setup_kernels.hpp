// Interpolation from the operator, and Galerkin coarse operators. Each coarse cell works alone.
#pragma once

#include "grid/beside.hpp"
#include "solver/level.hpp"

namespace voltgrid::solver {

/// Stores a row of the operator, given as conductances and a leak, divided by its l1 diagonal.
template <class S, class Real, int W>
KOKKOS_FORCEINLINE_FUNCTION void store_scaled(Real* entry, const Pack<Real, W> (&g)[S::points]) {
  Pack<Real, W> diagonal = g[S::leak], others = {};
  VOLTGRID_UNROLL
  for (int k = 0; k < S::points; ++k) {
    if (k == S::leak) continue;
    diagonal += g[k];
    others += magnitude(g[k]);
  }
  diagonal = magnitude(diagonal) + others;
  const auto inverse = reciprocal(diagonal);
  VOLTGRID_UNROLL
  for (int k = 0; k < S::points; ++k) set_coefficient(entry, k, g[k] * inverse);
  set_coefficient(entry, S::extra, diagonal);
  set_coefficient(entry, S::inverse_diagonal, inverse);
}

/// The finest operator, rounded. A negative leak would make it unfit for multigrid.
template <int D, class Real>
struct RoundOperator {
  static constexpr int width = grid::lanes<double>;
  using S = Star<D>;

  typename S::template Table<double> exact;
  typename S::template Table<Real> rounded;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int slot, const Cell& cell) const {
    Pack<Real, width> g[S::points];
    VOLTGRID_UNROLL
    for (int k = 0; k < S::points; ++k)
      g[k] = larger(grid::convert<Real>(grid::coefficient<width>(exact.entry(slot, cell.at), k)),
                    Pack<Real, width>{});
    store_scaled<S>(rounded.entry(slot, cell.at), g);
  }
};

/// The slots of three runs side by side, in each of the rows around a coarse run. With a step that halves
/// nothing these are the run's own neighbours; otherwise the fine runs that it reaches.
template <int D>
struct SlotsAround {
  Layout coarse;
  Coarsening step;
  const int* slots;
  const grid::Beside* beside;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Cell& run) const {
    grid::Key<Box<D>::points + 1> key;
    VOLTGRID_UNROLL
    for (int dz = -Box<D>::depth; dz <= Box<D>::depth; ++dz) {
      VOLTGRID_UNROLL
      for (int dy = -1; dy <= 1; ++dy) {
        const Index first = step.fine.wrapped(step.to_fine(0, run.x), step.to_fine(1, run.y) + dy,
                                              step.to_fine(2, run.z) + dz);
        const auto i = static_cast<std::uint64_t>(first) / grid::run_length;
        // Rows outside the grid have no neighbours, and `beside` holds anything there.
        const grid::Beside sides = slots[i] != 0 ? beside[i] : grid::Beside{0, 0};
        const int k = Box<D>::index(0, dy, dz);
        key.set(k - 1, sides.left);
        key.set(k, slots[i]);
        key.set(k + 1, step.halved[0] ? slots[i + 1] : sides.right);
      }
    }
    key.set(Box<D>::points, coarse.sides_of(run));
    return key;
  }
};

/// A fine cell sums its stencil along the axes where it lines up with the coarse cell, and takes the mean of
/// its neighbours that are nearer to coarse cells, weighted by those sums and damped by its leak.
template <class S, class Real>
struct Interpolate {
  static constexpr int width = grid::narrow_lanes<Real>;
  using B = Box<S::dimensions>;
  using V = Pack<Real, width>;

  Coarsening step;
  typename S::template Table<Real> fine;
  Weights<S::dimensions, Real> weights;

  /// Of the fine cell at (x, y, z) from the coarse one, given `weight` for those with fewer offsets.
  KOKKOS_FORCEINLINE_FUNCTION V weight_at(const FineRow<Real, width>& row, int x, int y, int z,
                                          const V (&weight)[B::points]) const {
    V sums[B::points] = {};
    VOLTGRID_UNROLL
    for (int k = 0; k < B::points; ++k) {
      const int dx = k % 3 - 1, dy = k / 3 % 3 - 1, dz = k / 9 - B::depth;
      const int to = B::index(x != 0 ? dx : 0, y != 0 ? dy : 0, z != 0 ? dz : 0);
      if (to != B::leak && S::index(dx, dy, dz) >= 0) sums[to] += row(x, S::index(dx, dy, dz));
    }
    V total = larger(row(x, S::leak), V{}), mean = {};
    VOLTGRID_UNROLL
    for (int k = 0; k < B::points; ++k) {
      const int dx = k % 3 - 1, dy = k / 3 % 3 - 1, dz = k / 9 - B::depth;
      if (k == B::leak || (x == 0 && dx != 0) || (y == 0 && dy != 0) || (z == 0 && dz != 0)) continue;
      const V g = larger(sums[k], V{});
      total += g;
      if (dx * x <= 0 && dy * y <= 0 && dz * z <= 0) mean += g * weight[B::index(x + dx, y + dy, z + dz)];
    }
    return mean * reciprocal(total);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int slot, const Cell& cell) const {
    V weight[B::points];
    // Along each axis the offsets come as 0, 1, -1, which puts every cell after those it needs.
    VOLTGRID_UNROLL
    for (int k = 0; k < B::points / 3; ++k) {
      const int y = (k + 1) % 3 - 1, z = (k / 3 + 1) % 3 - 1;
      const auto row = fine_row<Real, width>(step, cell, y, z, [&](Index at) { return fine.entry(at); });
      const Real present = (y == 0 || step.has_gap(1, cell.y, y)) && (z == 0 || step.has_gap(2, cell.z, z));
      V* in_row = weight + B::index(0, y, z);
      in_row[0] = k == 0 ? where_positive(row(0, S::extra), grid::splat<width>(Real{1}))
                         : present * weight_at(row, 0, y, z, weight);
      in_row[1] = present * step.gaps<Real, width>(cell.x, 1) * weight_at(row, 1, y, z, weight);
      in_row[-1] = present * step.gaps<Real, width>(cell.x, -1) * weight_at(row, -1, y, z, weight);
    }
    VOLTGRID_UNROLL
    for (int k = 0; k < B::points; ++k) set_coefficient(weights.entry(slot, cell.at), k, weight[k]);
  }
};

/// One row of P^T A P. With p the coarse cell's column of P, A p is formed on the 5^D fine cells that it
/// reaches, and multiplied with the neighbours' columns. The leak is p^T (leak - A (1 - P 1)), where 1 - P 1
/// is exactly zero away from metal.
///
/// The work goes plane by plane. Three planes fit a GPU's registers, and a plane's loads do not wait for each
/// other.
template <class S, class Real>
struct Galerkin {
  static constexpr int width = grid::narrow_lanes<Real>;
  static constexpr int depth = S::depth, planes = 2 * depth + 1;
  using B = Box<S::dimensions>;
  using V = Pack<Real, width>;
  struct Plane {
    V at[5][5];
  };

  Layout layout;
  Coarsening step;
  typename S::template Table<Real> fine;
  Weights<S::dimensions, Real> weights;
  typename B::template Table<Real> coarse;

  /// Adds what p's plane z gives to A p in the planes around it, and to p^T leak.
  KOKKOS_FORCEINLINE_FUNCTION void spread(const Cell& cell, int z, Plane (&product)[planes], V& leak) const {
    const Real* own_weights = weights.entry(cell.at);
    VOLTGRID_UNROLL
    for (int y = -1; y <= 1; ++y) {
      const auto row = fine_row<Real, width>(step, cell, y, z, [&](Index at) { return fine.entry(at); });
      V p[3], diagonal[3];
      VOLTGRID_UNROLL
      for (int x = -1; x <= 1; ++x) {
        p[x + 1] = grid::coefficient<width>(own_weights, B::index(x, y, z)) * row(x, S::extra);
        diagonal[x + 1] = row(x, S::leak);
        leak += p[x + 1] * diagonal[x + 1];
      }
      VOLTGRID_UNROLL
      for (int k = 0; k < B::points; ++k) {
        const int dx = k % 3 - 1, dy = k / 3 % 3 - 1, to = S::index(dx, dy, k / 9 - depth);
        if (to < 0 || to == S::leak) continue;
        VOLTGRID_UNROLL
        for (int x = -1; x <= 1; ++x) {
          const V g = row(x, to);
          product[k / 9].at[2 + y + dy][2 + x + dx] -= p[x + 1] * g;
          diagonal[x + 1] += g;
        }
      }
      VOLTGRID_UNROLL
      for (int x = -1; x <= 1; ++x) product[depth].at[2 + y][2 + x] += p[x + 1] * diagonal[x + 1];
    }
  }

  /// Where the fine cell at offset i lies as seen from the coarse neighbour j, along y or z.
  KOKKOS_FORCEINLINE_FUNCTION int seen_from(int axis, const Cell& cell, int i, int j) const {
    return j == 0 ? i : step.has_gap(axis, cell.along(axis), j) ? i - 2 * j : i - j;
  }

  /// Multiplies plane z of A p with the columns of the neighbours in the coarse plane jz, and adds up their
  /// weights.
  KOKKOS_FORCEINLINE_FUNCTION void project(const Cell& cell, int z, int jz, const Plane& product,
                                           Plane& covered, V (&g)[B::points]) const {
    const V gap[2] = {step.gaps<Real, width>(cell.x, -1), step.gaps<Real, width>(cell.x, 1)};
    VOLTGRID_UNROLL
    for (int jy = -1; jy <= 1; ++jy) {
      const TableRow<Real, width> weight(weights, layout, cell, jy, jz);
      V sum[3] = {};
      VOLTGRID_UNROLL
      for (int y = 2 * jy - 1; y <= 2 * jy + 1; ++y) {
        if (y * y > 4) continue;
        const int middle = B::index(0, seen_from(1, cell, y, jy), seen_from(2, cell, z, jz));
        // Each fine cell of the row, with each neighbour that covers it.
        VOLTGRID_UNROLL
        for (int pair = 0; pair < 7; ++pair) {
          const int jx = pair < 2 ? -1 : pair < 5 ? 0 : 1, x = pair - 3 - jx;
          V w = weight(jx, middle + x - 2 * jx);
          if (jx != 0 && x == jx) w = if_greater(gap[(jx + 1) / 2], V{}, w, weight(jx, middle));
          sum[jx + 1] += product.at[2 + y][2 + x] * w;
          covered.at[2 + y][2 + x] += w;
        }
      }
      VOLTGRID_UNROLL
      for (int jx = -1; jx <= 1; ++jx) g[B::index(jx, jy, jz)] -= sum[jx + 1];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int slot, const Cell& cell) const {
    V g[B::points] = {}, leak = {};
    Plane product[planes] = {};  // From z on.
    VOLTGRID_ROLLED
    for (int z = -2 * depth; z <= 2 * depth; ++z) {
      if (z <= 0) spread(cell, z + depth, product, leak);
      Plane covered = {};
      VOLTGRID_ROLLED
      for (int jz = z >> 1; jz <= (z + 1) >> 1; ++jz) project(cell, z, jz, product[0], covered, g);
      VOLTGRID_UNROLL
      for (int i = 0; i < 25; ++i) {
        const V missing = 1 - covered.at[i / 5][i % 5];
        const V round_off = grid::splat<width>(8 * Kokkos::Experimental::epsilon_v<Real>);
        leak -= product[0].at[i / 5][i % 5] * if_greater(missing, round_off, missing, V{});
      }
      VOLTGRID_UNROLL
      for (int i = 0; i < planes; ++i) product[i] = i + 1 < planes ? product[i + 1] : Plane{};
    }

    fold_single_cell_axes(g);
    g[B::leak] = leak;
    store_scaled<B>(coarse.entry(slot, cell.at), g);
  }

  /// Along a periodic axis of one cell, a cell's neighbours are itself.
  KOKKOS_FORCEINLINE_FUNCTION void fold_single_cell_axes(V (&g)[B::points]) const {
    VOLTGRID_UNROLL
    for (int axis = 0; axis < S::dimensions; ++axis) {
      if (layout.cells[axis] > 1) continue;
      const int stride = axis == 0 ? 1 : axis == 1 ? 3 : 9;
      VOLTGRID_UNROLL
      for (int k = 0; k < B::points; ++k) {
        const int offset = k / stride % 3 - 1;
        if (offset == 0) continue;
        g[k - offset * stride] += g[k];
        g[k] = V{};
      }
    }
  }
};

}  // namespace voltgrid::solver
