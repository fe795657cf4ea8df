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
        key.word[k - 1] = sides.left;
        key.word[k] = slots[i];
        key.word[k + 1] = step.halved[0] ? slots[i + 1] : sides.right;
      }
    }
    key.word[Box<D>::points] = coarse.sides_of(run);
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
template <class S, class Real>
struct Galerkin {
  static constexpr int width = grid::lanes<Real>;
  static constexpr int depth = S::depth;
  using B = Box<S::dimensions>;
  using V = Pack<Real, width>;

  Layout layout;
  Coarsening step;
  typename S::template Table<Real> fine;
  Weights<S::dimensions, Real> weights;
  typename B::template Table<Real> coarse;

  /// A p in the row of five fine cells at (y, z). Adds the row's part of p^T leak to `leak`.
  KOKKOS_FORCEINLINE_FUNCTION void product_in_row(const Cell& cell, const Real* own_weights, int y, int z,
                                                  V (&product)[5], V& leak) const {
    VOLTGRID_ROLLED
    for (int k = 0; k < B::points / 3; ++k) {
      const int from_y = k % 3 - 1, from_z = k / 3 - depth, dy = y - from_y, dz = z - from_z;
      if (dy * dy > 1 || dz * dz > 1 || S::index(0, dy, dz) < 0) continue;
      const auto row =
          fine_row<Real, width>(step, cell, from_y, from_z, [&](Index at) { return fine.entry(at); });
      VOLTGRID_UNROLL
      for (int x = -1; x <= 1; ++x) {
        const V p = grid::coefficient<width>(own_weights, B::index(x, from_y, from_z)) * row(x, S::extra);
        VOLTGRID_UNROLL
        for (int dx = -1; dx <= 1; ++dx)
          if (const int to = S::index(dx, dy, dz); to >= 0 && to != S::leak)
            product[2 + x + dx] -= p * row(x, to);
        if (dy != 0 || dz != 0) continue;
        V diagonal = {};
        VOLTGRID_UNROLL
        for (int to = 0; to < S::points; ++to) diagonal += row(x, to);
        product[2 + x] += p * diagonal;
        leak += p * row(x, S::leak);
      }
    }
  }

  /// Where the fine cell at offset i lies as seen from the coarse neighbour j, along y or z.
  KOKKOS_FORCEINLINE_FUNCTION int seen_from(int axis, const Cell& cell, int i, int j) const {
    return j == 0 ? i : step.has_gap(axis, cell.along(axis), j) ? i - 2 * j : i - j;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int slot, const Cell& cell) const {
    const Real* own_weights = weights.entry(cell.at);
    const V gap[2] = {step.gaps<Real, width>(cell.x, -1), step.gaps<Real, width>(cell.x, 1)};
    V g[B::points] = {}, leak = {};

    VOLTGRID_ROLLED
    for (int r = 0; r < (depth == 1 ? 25 : 5); ++r) {
      const int y = r % 5 - 2, z = r / 5 - 2 * depth;
      V product[5] = {}, covered[5] = {};
      product_in_row(cell, own_weights, y, z, product, leak);

      VOLTGRID_ROLLED
      for (int k = 0; k < B::points / 3; ++k) {
        const int jy = k % 3 - 1, jz = k / 3 - depth;
        if ((y - 2 * jy) * (y - 2 * jy) > 1 || (z - 2 * jz) * (z - 2 * jz) > 1) continue;
        const TableRow<Real, width> weight(weights, layout, cell, jy, jz);
        const int middle = B::index(0, seen_from(1, cell, y, jy), seen_from(2, cell, z, jz));
        VOLTGRID_UNROLL
        for (int pair = 0; pair < 7;
             ++pair) {  // Each fine cell of the row, with each neighbour that covers it.
          const int jx = pair < 2 ? -1 : pair < 5 ? 0 : 1, x = pair - 3 - jx;
          V w = weight(jx, middle + x - 2 * jx);
          if (jx != 0 && x == jx) w = if_greater(gap[(jx + 1) / 2], V{}, w, weight(jx, middle));
          g[B::index(jx, jy, jz)] -= product[2 + x] * w;
          covered[2 + x] += w;
        }
      }
      VOLTGRID_UNROLL
      for (int x = 0; x < 5; ++x) {
        const V missing = 1 - covered[x];
        const V round_off = grid::splat<width>(8 * Kokkos::Experimental::epsilon_v<Real>);
        leak -= product[x] * if_greater(missing, round_off, missing, V{});
      }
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
