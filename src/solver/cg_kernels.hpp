// The kernels of conjugate gradients. The residual r is kept as the finest level's rhs = D^-1 r / scale, so
// that single precision sees numbers near 1 at every stage.
#pragma once

#include "grid/launch.hpp"
#include "solver/equations.hpp"

namespace voltgrid::solver {

/// rhs = D^-1 (b - A x) / scale; sums the squares of the residual.
template <int D, class Real>
struct TrueResidual {
  static constexpr const char* label = "voltgrid::solver::true_residual";
  static constexpr int width = outer_width;
  using Part = grid::Terms<1, 0, double, width>;

  Equations<D> equations;
  typename Star<D>::template Table<Real> table;
  const double* x;
  Real* rhs;
  double inverse_scale;

  KOKKOS_FORCEINLINE_FUNCTION Part operator()(const Cell& cell) const {
    const Real* entry = table.template walk<Star<D>::inverse_diagonal, 1>(cell.at);
    const Doubles r =
        equations.residual(equations.table.template walk<0, Star<D>::extra + 1>(cell.at), x, cell.at);
    store(rhs + cell.at, grid::convert<Real>(inverse_scale * r) *
                             grid::coefficient<width>(entry, Star<D>::inverse_diagonal));
    return {{r * r}};
  }
};

/// z.Az, p.Az, z.r, p.r and the largest |z|, for a correction z and the last direction p. With `Exact`, A is
/// the exact operator less the b that Elimination::follow_step leaves; otherwise the finest level's.
template <int D, class Real, bool Exact>
struct Products {
  static constexpr const char* label = "voltgrid::solver::products";
  static constexpr int width = Exact ? outer_width : grid::lanes<Real>;
  using Part = grid::Terms<4, 1, Real, width>;
  using S = Star<D>;

  Equations<D> equations;
  typename S::template Table<Real> table;
  const Real *z, *p, *rhs;
  double follows;  ///< 1 if there are eliminated unknowns, else 0.

  KOKKOS_FORCEINLINE_FUNCTION Part operator()(const Cell& cell) const {
    const Real* entry = table.template walk<0, S::extra + 1>(cell.at);
    const auto diagonal = grid::coefficient<width>(entry, S::extra);
    const auto own_z = grid::load<width>(z + cell.at), own_p = grid::stream<width>(p + cell.at);
    const auto r = diagonal * grid::stream<width>(rhs + cell.at);
    Pack<Real, width> az;
    if constexpr (Exact) {
      const double* exact = equations.table.walk(cell.at);
      az = grid::convert<Real>(apply<S, width>(exact, z + cell.at, equations.layout) -
                               follows * grid::coefficient<width>(exact, S::extra));
    } else {
      az = diagonal * apply<S, width>(entry, z + cell.at, equations.layout);
    }
    return {{own_z * az, own_p * az, own_z * r, own_p * r, magnitude(own_z)}};
  }
};

/// p = z + beta last; x += alpha p
template <class Real>
struct Advance {
  static constexpr const char* label = "voltgrid::solver::advance";
  static constexpr int width = outer_width;

  Layout layout;
  const Real *z, *last;
  Real* p;
  double* x;
  Real beta;
  double alpha;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Cell& cell) const {
    const auto direction = grid::stream<width>(z + cell.at) + beta * grid::load<width>(last + cell.at);
    const auto next = grid::load<width>(x + cell.at) + alpha * grid::convert<double>(direction);
    store(p + cell.at, direction);
    store(x + cell.at, next);
  }
};

/// z = r if there is no `stand_in`; otherwise z += r times its extra coefficient.
template <int D, class Real>
struct DiagonalTerm {
  static constexpr const char* label = "voltgrid::solver::diagonal_term";
  static constexpr int width = outer_width;
  using S = Star<D>;

  Layout layout;
  typename S::template Table<Real> table;
  typename S::template Table<double> stand_in;
  const Real* rhs;
  Real* z;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Cell& cell) const {
    auto value = grid::coefficient<width>(table.entry(cell.at), S::extra) * grid::load<width>(rhs + cell.at);
    if (stand_in.pool != nullptr)
      value = grid::load<width>(z + cell.at) +
              value * grid::convert<Real>(grid::coefficient<width>(stand_in.entry(cell.at), S::extra));
    store(z + cell.at, value);
  }
};

/// Adds up a kernel that carries its own label and pack width.
template <class Kernel>
auto total_of(const grid::Space& space, const Kernel& kernel) {
  return grid::reduce<Kernel::width, typename Kernel::Part>(space, Kernel::label, kernel.equations.layout,
                                                            kernel);
}

}  // namespace voltgrid::solver
