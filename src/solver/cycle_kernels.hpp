// The kernels of the multigrid cycle. Each carries its label, its pack width and the layout it runs over.
#pragma once

#include "solver/level.hpp"

namespace voltgrid::solver {

/// out = a u + b rhs - c D^-1 A u, times D if `unscaled`: a Jacobi sweep, two of them from zero, or a
/// residual.
template <class S, class Real>
struct Relax {
  static constexpr const char* label = "voltgrid::solver::relax";
  static constexpr int width = grid::lanes<Real>;

  Layout layout;
  typename S::template Table<Real> table;
  const Real *u, *rhs;
  Real* out;
  Real a, b, c;
  bool unscaled;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Cell& cell) const {
    const Real* entry = table.template walk<0, S::extra + 1>(cell.at);
    auto result = a * grid::load<width>(u + cell.at) +
                  (b * grid::stream<width>(rhs + cell.at) - c * apply<S, width>(entry, u + cell.at, layout));
    if (unscaled) result *= grid::coefficient<width>(entry, S::extra);
    store(out + cell.at, result);
  }
};

/// coarse rhs = D^-1 P^T residual
template <int D, class Real>
struct Restrict {
  static constexpr const char* label = "voltgrid::solver::restrict";
  static constexpr int width = grid::lanes<Real>;
  using B = Box<D>;

  Layout layout;
  Coarsening step;
  Weights<D, Real> weights;
  typename B::template Table<Real> table;
  const Real* residual;
  Real* rhs;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Cell& cell) const {
    const Real* weight = weights.walk(cell.at);
    Pack<Real, width> sum[3] = {};
    VOLTGRID_UNROLL_IF_IT_FITS
    for (int dz = -B::depth; dz <= B::depth; ++dz) {
      VOLTGRID_UNROLL
      for (int dy = -1; dy <= 1; ++dy) {
        const auto row = fine_row<Real, width>(step, cell, dy, dz, [&](Index at) { return residual + at; });
        if (dy >= 0 && dz >= 0) row.look_ahead();
        VOLTGRID_UNROLL
        for (int dx = -1; dx <= 1; ++dx)
          sum[dx + 1] += grid::coefficient<width>(weight, B::index(dx, dy, dz)) * row(dx);
      }
    }
    store(rhs + cell.at, (sum[0] + sum[1] + sum[2]) *
                             grid::coefficient<width>(table.template walk<B::inverse_diagonal, 1>(cell.at),
                                                      B::inverse_diagonal));
  }
};

/// u += P correction. Each coarse cell updates the fine cell under it and those just above it on every axis.
template <int D, class Real>
struct Prolong {
  static constexpr const char* label = "voltgrid::solver::prolong";
  static constexpr int width = grid::lanes<Real>;
  using B = Box<D>;

  Layout layout;
  Coarsening step;
  Weights<D, Real> weights;
  const Real* correction;
  Real* u;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Cell& cell) const {
    // Rows are numbered by two bits, y and z. A coarse row reaches the fine rows that have all its bits.
    constexpr int rows = D == 3 ? 4 : 2;
    Pack<Real, width> even[rows] = {}, odd[rows] = {};
    const Index newest = cell.at + layout.row_stride + layout.plane_stride;
    weights.walk(newest);
    grid::look_ahead(correction + newest);
    VOLTGRID_UNROLL
    for (int j = 0; j < rows; ++j) {
      const TableRow<Real, width> weight(weights, layout, cell, j % 2, j / 2);
      const Real* row = correction + cell.at + j % 2 * layout.row_stride + j / 2 * layout.plane_stride;
      const auto own = grid::load<width>(row), next = from_right(own, row[width]);
      VOLTGRID_UNROLL
      for (int f = 0; f < rows; ++f) {
        if ((f & j) != j) continue;
        const int k = B::index(0, f % 2 - j % 2 * 2, f / 2 - j / 2 * 2);
        even[f] += weight(0, k) * own;
        odd[f] += weight(0, k + 1) * own + weight(1, k - 1) * next;
      }
    }
    VOLTGRID_UNROLL
    for (int f = 0; f < rows; ++f) {
      const Cell fine = step.fine.cell(step.to_fine(0, cell.x), step.to_fine(1, cell.y) + f % 2,
                                       step.to_fine(2, cell.z) + f / 2);
      if ((f % 2 == 1 && !step.halved[1]) || (f / 2 == 1 && !step.halved[2]) || !step.fine.contains(fine))
        continue;
      Real* row = u + fine.at;
      if (step.halved[0]) {
        const auto low = grid::load<width>(row), high = grid::load<width>(row + width);
        store(row, low + grid::interleave<0>(even[f], odd[f]));
        store(row + width, high + grid::interleave<1>(even[f], odd[f]));
      } else {
        store(row, grid::load<width>(row) + even[f]);
      }
    }
  }
};

/// One step of a three-term recurrence: step = a step + b correction, then sum += step.
template <class Real>
struct Accumulate {
  static constexpr const char* label = "voltgrid::solver::accumulate";
  static constexpr int width = grid::lanes<Real>;

  Layout layout;
  const Real* correction;
  Real *step, *sum;
  Real a, b;
  bool first;  ///< Both start from zero.

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Cell& cell) const {
    auto next = b * grid::load<width>(correction + cell.at);
    if (!first) next += a * grid::load<width>(step + cell.at);
    store(step + cell.at, next);
    store(sum + cell.at, first ? next : grid::load<width>(sum + cell.at) + next);
  }
};

}  // namespace voltgrid::solver
