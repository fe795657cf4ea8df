#pragma once

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <vector>

#include "difference.hpp"
#include "voltgrid/simulation.hpp"

namespace voltgrid::testing {

using Kind = Side::Kind;
using Values = std::vector<double>;
inline constexpr double eps0 = vacuum_permittivity;

/// An empty box from `low` with cubic cells; `cells[2]` is 0 for 2D.
inline Problem box_of(std::array<int, 3> cells, double cell_size, Point low, Kind sides) {
  Problem problem;
  problem.domain = {cells[2] == 0 ? 2 : 3,
                    {cells[0], cells[1], std::max(cells[2], 1)},
                    {cell_size, cell_size, cell_size},
                    low};
  problem.sides.fill({sides, 0});
  return problem;
}

inline Electrode metal(const Shape& shape, double voltage) { return {"metal", voltage, {}, shape}; }
inline Shape ball(double radius, Point centre = {}) { return {Ball{centre, radius}}; }
inline Shape outside(Shape shape) {
  shape.invert = true;
  return shape;
}
inline Shape without(const Shape& whole, const Shape& hole) {
  return {Combination{Combination::Kind::Difference, {whole, hole}}};
}

inline Values potential_of(Simulation& simulation, const Domain& domain) {
  Values potential(domain.cell_count());
  simulation.read_potential({0, domain.cells[domain.dimensions - 1]}, potential);
  return potential;
}

/// A problem that must converge, and its results.
struct Solved {
  explicit Solved(const Problem& problem, const SolverOptions& options = {})
      : simulation(problem, options),
        convergence(simulation.solve()),
        measured(simulation.measure()),
        potential(potential_of(simulation, problem.domain)) {
    REQUIRE(convergence.converged);
  }

  [[nodiscard]] double charge(int electrode = 0) const {
    return measured.electrodes.at(electrode).charge.value();
  }
  [[nodiscard]] Sample at(const Point& point) { return simulation.probe({&point, 1}).front(); }

  Simulation simulation;
  Convergence convergence;
  Measurements measured;
  Values potential;
};

inline double relative_error(double actual, double exact) { return std::abs(actual / exact - 1); }

inline double range_of(const Values& values) { return std::ranges::max(values) - std::ranges::min(values); }

}  // namespace voltgrid::testing
