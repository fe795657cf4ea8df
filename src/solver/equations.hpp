// The exact equations, in double precision.
#pragma once

#include "solver/system.hpp"

namespace voltgrid::solver {

/// The pack width of kernels that touch the solution.
inline constexpr int outer_width = grid::lanes<double>;
using Doubles = Pack<double, outer_width>;

template <int D>
struct Equations {
  using S = Star<D>;

  Layout layout;
  typename S::template Table<double> table;
  const double* sources;

  Equations(const System& system, const double* more_sources)
      : layout(system.layout()), table{system.catalog.slots, system.exact}, sources(more_sources) {}

  KOKKOS_FORCEINLINE_FUNCTION Doubles rhs(const double* entry, Index at) const {
    const auto b = grid::coefficient<outer_width>(entry, S::extra);
    return sources != nullptr ? b + grid::stream<outer_width>(sources + at) : b;
  }

  /// b - A x
  KOKKOS_FORCEINLINE_FUNCTION Doubles residual(const double* entry, const double* x, Index at) const {
    return rhs(entry, at) - apply<S, outer_width>(entry, x + at, layout);
  }
};

/// Calls function.template operator()<D>() for the layout's number of dimensions.
template <class Function>
decltype(auto) with_dimensions(const Layout& layout, const Function& function) {
  return layout.dimensions == 2 ? function.template operator()<2>() : function.template operator()<3>();
}

/// Of the unknowns in x.
struct Survey {
  double low, high;  ///< low > high if there are none.
  double mean;
  double round_off;  ///< The residual norm that rounding x alone can cause.
};

/// Of x, or of x - minus if that is set.
Survey survey(const grid::Space& space, const System& system, const double* x, const double* minus = nullptr);

/// Returns the norm of b. Sets x to `start` everywhere, unless it is null.
double start_from(const grid::Space& space, const System& system, const double* sources, double* x,
                  double start);

/// Brings the ghosts and the eliminated unknowns up to date with x.
void settle(const grid::Space& space, const System& system, double* x);

/// x = keep x + factor y + constant; y may be null, and x is not read if `keep` is 0.
void combine(const grid::Space& space, const Layout& layout, double* x, double keep, const double* y,
             double factor, double constant = 0);

}  // namespace voltgrid::solver
