#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "solved.hpp"
#include "suite.hpp"

namespace voltgrid::testing {
namespace {

using bench::Cells;
using bench::make_case;
using Ending = Convergence::Ending;

TEST_CASE("electrodes take at most 10 iterations, and at most 2 more at ten times the cells") {
  const char* name = GENERATE("blobs", "wires", "foils");
  const auto [small, large] =
      GENERATE(std::pair(Cells{301, 257}, Cells{951, 814}), std::pair(Cells{45, 38, 41}, Cells{97, 82, 88}));
  CAPTURE(name, small);
  const std::int64_t iterations = Solved(make_case(name, large)).convergence.iterations;
  CHECK(iterations <= 10);
  CHECK(iterations <= Solved(make_case(name, small)).convergence.iterations + 2);
}

TEST_CASE("the error is as small as promised on every kind of geometry") {
  const auto name = GENERATE(from_range(bench::geometries));
  const Cells cells = GENERATE(Cells{701, 640}, Cells{64, 57, 61});
  CAPTURE(name, cells);
  const Problem problem = make_case(name, cells, 3);
  const Values exact = Solved(problem, {.tolerance = 1e-11, .precision = Precision::Double}).potential;
  for (const double tolerance : {1e-4, 1e-8}) {
    const Solved solved(problem, {.tolerance = tolerance});
    CHECK(largest_difference(solved.potential, exact) <= 100 * tolerance * range_of(exact));
    CHECK(solved.convergence.relative_residual <= tolerance);
    CHECK(solved.convergence.iterations <= 40);
  }
}

TEST_CASE("cells of aspect ratio up to 100 take at most 20 iterations") {
  const Point size = GENERATE(Point{100, 1, 1}, Point{1, 100, 100}, Point{3, 1, 10}, Point{1, 1.4, 1});
  const Cells cells = GENERATE(Cells{401, 380}, Cells{50, 47, 44});
  Problem problem = make_case(GENERATE("blobs", "wires"), cells);
  problem.domain.cell_size = size;
  CAPTURE(size, cells);
  CHECK(Solved(problem).convergence.iterations <= 20);
}

TEST_CASE("Jacobi with the surface at the centre is four-neighbour averaging") {
  constexpr int nx = 45, ny = 38, sweeps = 101;
  Problem problem = make_case("blobs", {nx, ny});
  problem.surface = Surface::Center;
  Values expected(problem.regions.size());
  for (int i = 0; i < nx * ny; ++i)
    if (problem.regions[i] != 0) expected[i] = problem.electrodes[problem.regions[i] - 1].voltage;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const auto at = [old = expected](int x, int y) {
      return x < 0 || x == nx || y < 0 || y == ny ? 0 : old[y * nx + x];
    };
    for (int i = 0; i < nx * ny; ++i)
      if (const int x = i % nx, y = i / nx; problem.regions[i] == 0)
        expected[i] = (at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1)) / 4;
  }
  Simulation simulation(problem, {.method = Method::Jacobi, .iterations = sweeps});
  const Convergence convergence = simulation.solve();
  CHECK(convergence.ending == Ending::Counted);
  CHECK(convergence.iterations == sweeps);
  CHECK(largest_difference(potential_of(simulation, problem.domain), expected) < 1e-12);
}

TEST_CASE("a classic method does not take a small residual for a small error") {
  const Method method = GENERATE(Method::Jacobi, Method::GaussSeidel);
  Problem problem = box_of({400, 2, 0}, 1, {}, Kind::Insulating);
  problem.sides[0] = {Kind::Fixed, 1};
  problem.sides[1] = {Kind::Fixed, 0};
  Simulation simulation(problem, {.method = method, .tolerance = 1e-3, .max_iterations = 8000});
  const Convergence convergence = simulation.solve();
  CHECK(convergence.relative_residual < 1e-3);
  CHECK(convergence.ending == Ending::IterationLimit);
  const double error =
      largest_difference(potential_of(simulation, problem.domain), Solved(problem).potential);
  CHECK(relative_error(convergence.error_estimate, error) < 1e-4);
}

TEST_CASE("SOR finds a good factor") {
  Problem problem = box_of({100, 100, 0}, 1, {}, Kind::Fixed);
  problem.sides[0].voltage = 1;
  // The best factor takes about 340 sweeps, and Gauss-Seidel 13,000.
  CHECK(Solved(problem, {.method = Method::Sor}).convergence.iterations < 700);
}

TEST_CASE("a tolerance below round-off ends soon, with the figure reached") {
  const Method method = GENERATE(Method::Multigrid, Method::Sor, Method::Cg);
  const Convergence convergence =
      Simulation(make_case("blobs", {90, 77}), {.method = method, .tolerance = 1e-20}).solve();
  CHECK(convergence.ending == Ending::Stalled);
  CHECK_FALSE(convergence.converged);
  CHECK(convergence.relative_residual < 1e-13);
  CHECK(convergence.iterations < (method == Method::Multigrid ? 30 : 2000));
}

TEST_CASE("a limit fails the solve, and a count does not") {
  const Problem problem = make_case("blobs", {90, 77});
  CHECK(Simulation(problem, {.max_iterations = 2}).solve().ending == Ending::IterationLimit);
  for (const int count : {0, 2, 60}) {
    const Convergence convergence = Simulation(problem, {.iterations = count}).solve();
    CHECK(convergence.ending == Ending::Counted);
    CHECK(convergence.iterations == count);
    CHECK(convergence.converged == (count == 60));
  }
}

}  // namespace
}  // namespace voltgrid::testing
