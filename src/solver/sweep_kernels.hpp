// The classic stencil sweeps, on the exact equations.
#pragma once

#include "grid/launch.hpp"
#include "solver/equations.hpp"

namespace voltgrid::solver {

template <int D>
struct JacobiSweep {
  static constexpr const char* label = "voltgrid::solver::jacobi";
  static constexpr int width = outer_width;

  Layout layout;
  Equations<D> equations;
  const double* x;
  double* next;

  /// What makes the cell's own equation hold.
  KOKKOS_FORCEINLINE_FUNCTION Doubles change(const Cell& cell) const {
    const double* entry = equations.table.walk(cell.at);
    return equations.residual(entry, x, cell.at) * grid::coefficient<width>(entry, Star<D>::inverse_diagonal);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Cell& cell) const {
    store(next + cell.at, grid::load<width>(x + cell.at) + change(cell));
  }
};

/// Two colours suffice, unless a periodic axis of odd length brings two cells of one colour together.
inline int colours_of(const Layout& layout) {
  for (int axis = 0; axis < 3; ++axis)
    if (layout.periodic[axis] && layout.cells[axis] % 2 == 1) return 3;
  return 2;
}

/// Over-relaxes the cells of one colour in place; none of them is another's neighbour.
template <int D>
struct ColourSweep {
  static constexpr const char* label = "voltgrid::solver::colour_sweep";
  static constexpr int width = JacobiSweep<D>::width;

  Layout layout;
  JacobiSweep<D> jacobi;  ///< From x to x.
  double factor;
  int colour, colours;

  /// A cell's colour is the sum of these over the axes, modulo the number of colours.
  KOKKOS_FORCEINLINE_FUNCTION int share(int axis, int i) const {
    return colours == 3 && i == layout.cells[axis] - 1 && i % 2 == 0 ? 2 : i % 2;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Cell& cell) const {
    const int sum = colour + 6 - share(1, cell.y) - share(2, cell.z),
              wanted = colours == 2 ? sum % 2 : sum % 3;
    const auto even = grid::splat<width>(wanted == 0 ? factor : 0),
               odd = grid::splat<width>(wanted == 1 ? factor : 0);
    auto factors = grid::interleave<0>(even, odd);
    if (const int last = layout.cells[0] - 1; colours == 3)
      factors = with_lane(factors, last - cell.x, wanted == share(0, last) ? factor : 0);
    store(jacobi.next + cell.at, grid::load<width>(jacobi.x + cell.at) + factors * jacobi.change(cell));
  }
};

}  // namespace voltgrid::solver
