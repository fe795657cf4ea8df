// The coarsest level is solved exactly, by its inverse: one kernel instead of a dozen that each wait for the
// last.
#pragma once

#include "solver/level.hpp"

namespace voltgrid::solver {

template <class Real>
struct Inverse {
  static constexpr int most_cells = 64;

  Real column[most_cells][most_cells];  ///< Of A^-1 D; zero beyond the level's cells.
  int offset[most_cells];               ///< Of each cell.
};

template <class Real>
struct SolveBottom {
  static constexpr const char* label = "voltgrid::solver::solve_bottom";
  static constexpr int width = 1;

  Layout layout;
  const Inverse<Real>* inverse;
  const Real* rhs;
  Real* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Cell& cell) const {
    constexpr int at_once = 16;
    const int i = static_cast<int>(layout.unpadded(cell)), count = static_cast<int>(layout.count());
    Real sum = 0;
    for (int first = 0; first < count; first += at_once) {
      VOLTGRID_UNROLL
      for (int j = 0; j < at_once; ++j)
        sum += inverse->column[first + j][i] * rhs[inverse->offset[first + j]];
    }
    out[cell.at] = sum;
  }
};

/// Gauss-Jordan elimination in double precision, by one team. Cells that are not unknowns get zeros.
template <int D, class Real>
struct Invert {
  using B = Box<D>;
  static constexpr int pitch = Inverse<Real>::most_cells;
  static constexpr std::size_t scratch_bytes = sizeof(double) * pitch * pitch;

  Layout layout;
  typename B::template Table<Real> table;
  bool singular;
  Inverse<Real>* inverse;

  template <class Team>
  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    const int count = static_cast<int>(layout.count());
    auto* a = static_cast<double*>(team.team_shmem().get_shmem(std::size_t{scratch_bytes}));
    const auto together = [&](int size, const auto& work) {
      for (int i = team.team_rank(); i < size; i += team.team_size()) work(i);
      team.team_barrier();
    };
    together(count, [&](int i) { write_row(layout.pack(i, 1), a + i * pitch); });
    // A leak from one cell picks one of a singular system's solutions.
    together(singular ? 1 : 0, [&](int) {
      int best = 0;
      for (int i = 1; i < count; ++i) best = a[i * (pitch + 1)] > a[best * (pitch + 1)] ? i : best;
      a[best * (pitch + 1)] *= 2;
    });

    for (int k = 0; k < count; ++k) {
      const double pivot = a[k * (pitch + 1)], scale = pivot > 0 ? 1 / pivot : 0;
      together(count * pitch, [&](int entry) {
        const int i = entry / pitch, j = entry % pitch;
        if (i != k && j != k) a[entry] -= a[i * pitch + k] * scale * a[k * pitch + j];
      });
      together(count, [&](int i) {
        a[i * pitch + k] *= -scale;
        a[k * pitch + i] = i == k ? scale : a[k * pitch + i] * scale;
      });
    }

    together(count, [&](int j) {
      const Cell cell = layout.pack(j, 1);
      const double diagonal = table.entry(cell.at)[B::extra * grid::run_length];
      inverse->offset[j] = static_cast<int>(cell.at);
      for (int i = 0; i < count; ++i) inverse->column[j][i] = static_cast<Real>(a[i * pitch + j] * diagonal);
    });
  }

  KOKKOS_INLINE_FUNCTION void write_row(const Cell& cell, double* row) const {
    for (int j = 0; j < pitch; ++j) row[j] = 0;
    const Real* entry = table.entry(cell.at);
    for (int k = 0; k < B::points; ++k) {
      const double g = double{entry[k * grid::run_length]} * entry[B::extra * grid::run_length];
      const Cell next = layout.moved(cell, k % 3 - 1, k / 3 % 3 - 1, k / 9 - B::depth);
      row[layout.unpadded(cell)] += g;
      if (k != B::leak && layout.contains(next)) row[layout.unpadded(next)] -= g;
    }
  }
};

}  // namespace voltgrid::solver
