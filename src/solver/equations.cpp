#include "solver/equations.hpp"

#include <cmath>
#include <limits>

#include "grid/ghosts.hpp"

namespace voltgrid::solver {
namespace {

constexpr int width = outer_width;

template <int D>
Survey survey_in(const grid::Space& space, const Equations<D>& equations, const double* x,
                 const double* minus) {
  using Part = grid::Terms<3, 2, double, width>;
  const auto total = grid::reduce<width, Part>(
      space, "voltgrid::solver::survey", equations.layout, KOKKOS_LAMBDA(const Cell& cell) {
        const Doubles inverse =
            grid::coefficient<width>(equations.table.entry(cell.at), Star<D>::inverse_diagonal);
        Doubles value = grid::load<width>(x + cell.at);
        if (minus != nullptr) value -= grid::load<width>(minus + cell.at);
        const Doubles flux = value * reciprocal(inverse), lowest = Part::none().term[3];
        return Part{{flux * flux, where_positive(inverse, value),
                     where_positive(inverse, grid::splat<width>(1.0)),
                     if_greater(inverse, Doubles{}, 0 - value, lowest),
                     if_greater(inverse, Doubles{}, value, lowest)}};
      });
  return {-total[3], total[4], total[2] > 0 ? total[1] / total[2] : 0,
          2 * std::numeric_limits<double>::epsilon() * std::sqrt(total[0])};
}

template <int D>
double start_in(const grid::Space& space, const Equations<D>& equations, double* x, double start) {
  using Part = grid::Terms<1, 0, double, width>;
  return std::sqrt(grid::reduce<width, Part>(
      space, "voltgrid::solver::start", equations.layout, KOKKOS_LAMBDA(const Cell& cell) {
        const Doubles b = equations.rhs(equations.table.entry(cell.at), cell.at);
        if (x != nullptr) store(x + cell.at, grid::splat<width>(start));
        return Part{{b * b}};
      })[0]);
}

}  // namespace

Survey survey(const grid::Space& space, const System& system, const double* x, const double* minus) {
  return with_dimensions(system.layout(),
                         [&]<int D>() { return survey_in(space, Equations<D>(system, nullptr), x, minus); });
}

double start_from(const grid::Space& space, const System& system, const double* sources, double* x,
                  double start) {
  return with_dimensions(system.layout(),
                         [&]<int D>() { return start_in(space, Equations<D>(system, sources), x, start); });
}

void settle(const grid::Space& space, const System& system, double* x) {
  grid::fill_ghosts(space, system.layout(), x);
  if (system.elimination != nullptr) system.elimination->follow(x);
}

void combine(const grid::Space& space, const Layout& layout, double* x, double keep, const double* y,
             double factor, double constant) {
  grid::for_each<width>(
      space, "voltgrid::solver::combine", layout, KOKKOS_LAMBDA(const Cell& cell) {
        Doubles value = grid::splat<width>(constant);
        if (keep != 0) value += keep * grid::load<width>(x + cell.at);
        if (y != nullptr) value += factor * grid::load<width>(y + cell.at);
        store(x + cell.at, value);
      });
}

}  // namespace voltgrid::solver
