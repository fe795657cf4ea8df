// Properties that hold for any geometry, on seeded random ones.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "direct.hpp"
#include "random_problem.hpp"
#include "solved.hpp"

namespace voltgrid::testing {
namespace {

using Size = std::array<int, 3>;

/// The default tolerance promises this share of the range.
constexpr double promised = 1e-6;

/// Clears the cells that would let an electrode meet another or a side, and gives each electrode a cell.
Problem separated(Problem problem) {
  const Size& n = problem.domain.cells;
  const int depth = problem.domain.dimensions - 2;
  for (int k = 0; k < 3; ++k)
    problem.regions[(depth * n[1] + 1) * n[0] + 1 + 2 * k] = static_cast<Region>(k + 1);
  for (auto i = static_cast<int>(problem.regions.size()); i-- > 0;)
    for (int k = 0; k < (depth == 1 ? 27 : 9); ++k) {
      const int x = i % n[0] + k % 3 - 1, y = i / n[0] % n[1] + k / 3 % 3 - 1,
                z = i / n[0] / n[1] + k / 9 - depth;
      const bool inside = x >= 0 && x < n[0] && y >= 0 && y < n[1] && z >= 0 && z < n[2];
      const int j = (z * n[1] + y) * n[0] + x;
      const bool is_seed = i / n[0] == depth * n[1] + 1 && i % n[0] % 2 == 1 && i % n[0] <= 5;
      if (problem.regions[i] > 3 || is_seed) continue;
      if (!inside ||
          (problem.regions[j] != 0 && problem.regions[j] <= 3 && problem.regions[j] != problem.regions[i]))
        problem.regions[i] = 0;
    }
  for (Side& side : problem.sides) side.voltage = 0;
  return problem;
}

void check_against_direct(const Problem& problem, const SolverOptions& options = {}) {
  const Solved solved(problem, options);
  const DirectSolution direct = solve_directly(problem);
  CHECK(largest_difference(solved.potential, direct.potential) <=
        promised * std::max(range_of(direct.potential), 1e-6));
  const double scale = 1e3 * eps0 * range_of(direct.potential);
  for (std::size_t k = 0; k < direct.charges.size(); ++k)
    if (const auto charge = solved.measured.electrodes[k].charge)
      CHECK(std::abs(*charge - direct.charges[k]) <= 1e-5 * (std::abs(direct.charges[k]) + scale));
  if (solved.measured.energy)
    CHECK(std::abs(*solved.measured.energy - direct.energy) <= 1e-5 * direct.energy + 1e-20);
}

TEST_CASE("the solve agrees with a direct one, at any size") {
  const Size cells =
      GENERATE(Size{1, 1, 0}, Size{3, 3, 0}, Size{1, 97, 0}, Size{130, 1, 0}, Size{2, 64, 0}, Size{33, 21, 0},
               Size{16, 32, 0}, Size{1, 1, 40}, Size{17, 2, 9}, Size{9, 8, 7});
  const unsigned seed = GENERATE(range(1U, 9U));
  CAPTURE(cells, seed);
  check_against_direct(random_problem(seed, cells));
}

TEST_CASE("every method, cycle, degree and precision gives the same answer") {
  const SolverOptions options =
      GENERATE(SolverOptions{.method = Method::Jacobi}, SolverOptions{.method = Method::GaussSeidel},
               SolverOptions{.method = Method::Sor}, SolverOptions{.method = Method::Cg},
               SolverOptions{.cycle = Cycle::W}, SolverOptions{.smoother_degree = 1},
               SolverOptions{.smoother_degree = 5},
               SolverOptions{.smoother_degree = SolverOptions::max_smoother_degree},
               SolverOptions{.precision = Precision::Double});
  const Size cells = GENERATE(Size{21, 19, 0}, Size{9, 6, 7});
  const unsigned seed = GENERATE(1U, 2U, 3U);
  CAPTURE(options.method, options.smoother_degree, cells, seed);
  check_against_direct(random_problem(seed, cells), options);
}

TEST_CASE("floating conductors, space charge and r-z agree with a direct solve") {
  const Size cells = GENERATE(Size{27, 22, 0}, Size{10, 8, 7});
  const unsigned seed = GENERATE(range(1U, 9U));
  CAPTURE(cells, seed);
  Problem problem = separated(random_problem(seed, cells));
  problem.electrodes[1].charge = 3 * eps0;
  if (seed % 2 == 0) problem.electrodes[2].charge = 0;
  std::mt19937 random(seed);
  if (seed > 2)
    for (std::size_t i = 0; i < problem.regions.size(); ++i)
      problem.charge_density.push_back(uniform(random, -eps0, eps0));
  if (cells[2] == 0 && seed % 3 == 0) {
    problem.domain.axisymmetric = true;
    problem.sides[2].kind = problem.sides[3].kind = Kind::Insulating;
  }
  check_against_direct(problem, {.method = seed == 7 ? Method::Sor : Method::Multigrid});
}

Problem larger_problem() {
  const Size cells = GENERATE(Size{203, 180, 0}, Size{40, 33, 27});
  const unsigned seed = GENERATE(range(11U, 15U));
  UNSCOPED_INFO("seed " << seed << ", " << cells[0] << " cells wide");
  return random_problem(seed, cells);
}

TEST_CASE("the potential stays between the given voltages") {
  const Problem problem = larger_problem();
  Values given;
  for (const Electrode& electrode : problem.electrodes) given.push_back(electrode.voltage);
  for (int face = 0; face < 2 * problem.domain.dimensions; ++face)
    if (problem.sides[face].kind == Kind::Fixed) given.push_back(problem.sides[face].voltage);
  const Values potential = Solved(problem).potential;
  CHECK(std::ranges::min(potential) >= std::ranges::min(given) - promised);
  CHECK(std::ranges::max(potential) <= std::ranges::max(given) + promised);
}

TEST_CASE("unit potentials superpose, and the Maxwell matrix is symmetric and gives the charges") {
  const Problem problem = separated(larger_problem());
  Solved direct(problem);
  Values sum(direct.potential.size());
  const Capacitance capacitance =
      direct.simulation.capacitance([&](std::size_t k, const Convergence& convergence) {
        REQUIRE(convergence.converged);
        const Values unit = potential_of(direct.simulation, problem.domain);
        for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += problem.electrodes[k].voltage * unit[i];
      });
  CHECK(largest_difference(sum, direct.potential) < 3 * promised);
  for (int i = 0; i < 3; ++i) {
    const Values& row = capacitance.maxwell[i];
    double charge = 0;
    for (int j = 0; j < 3; ++j) {
      charge += row[j] * problem.electrodes[j].voltage;
      CHECK(std::abs(row[j] - capacitance.maxwell[j][i]) <= 1e-6 * row[i]);
      CHECK(capacitance.mutual[i][j] == (i == j ? row[0] + row[1] + row[2] : -row[j]));
    }
    CHECK(std::abs(charge - direct.charge(i)) <= 1e-5 * row[i]);
  }
}

TEST_CASE("the charges balance when no field line can leave") {
  Problem problem = separated(larger_problem());
  for (Side& side : problem.sides) side.kind = side.kind == Kind::Fixed ? Kind::Insulating : side.kind;
  const Solved solved(problem);
  double sum = 0, size = 0, work = 0;
  for (int k = 0; k < 3; ++k) {
    sum += solved.charge(k);
    size += std::abs(solved.charge(k));
    work += solved.charge(k) * problem.electrodes[k].voltage / 2;
  }
  CHECK(std::abs(sum) < 1e-5 * size);
  CHECK(relative_error(solved.measured.energy.value(), work) < 1e-4);
}

TEST_CASE("mirroring and transposing the geometry does the same to the potential") {
  const Problem problem = larger_problem();
  const Size& n = problem.domain.cells;
  const auto turned = [&]<class T>(const std::vector<T>& values) {  // New x is y; new y is x reversed.
    std::vector<T> result(values.size());
    for (int i = 0; i < std::ssize(values); ++i)
      result[(i / n[0] / n[1] * n[0] + n[0] - 1 - i % n[0]) * n[1] + i / n[0] % n[1]] = values[i];
    return result;
  };
  Problem other = problem;
  other.regions = turned(problem.regions);
  std::swap(other.domain.cells[0], other.domain.cells[1]);
  std::swap(other.domain.cell_size[0], other.domain.cell_size[1]);
  std::ranges::copy(std::array{problem.sides[2], problem.sides[3], problem.sides[1], problem.sides[0]},
                    other.sides.begin());
  CHECK(largest_difference(Solved(other).potential, turned(Solved(problem).potential)) < 4 * promised);
}

TEST_CASE("kept responses give a sweep's points without iterating") {
  Problem problem = separated(larger_problem());
  problem.electrodes[2].charge = eps0;
  problem.charge_density.assign(problem.regions.size(), 1e-4 * eps0);
  Simulation simulation(problem);
  REQUIRE(simulation.keep_responses(std::array<std::size_t, 2>{0, 2}));
  for (const double value : {-3.0, 40.0}) {
    simulation.set_electrode(0, problem.electrodes[0].voltage = value);
    simulation.set_electrode(2, *(problem.electrodes[2].charge = 2 * value * eps0));
    const Convergence convergence = simulation.solve();
    CHECK(convergence.converged);
    CHECK(convergence.iterations <= 1);
    const Values expected = Solved(problem).potential;
    CHECK(largest_difference(potential_of(simulation, problem.domain), expected) <
          2 * promised * range_of(expected));
  }
  simulation.set_electrode(1, problem.electrodes[1].voltage = 7);  // This one has no response.
  REQUIRE(simulation.solve().converged);
  CHECK(potential_of(simulation, problem.domain) == Solved(problem).potential);
}

TEST_CASE("a second set-up and solve gives the same bits") {
  const Problem problem = larger_problem();
  Solved solved(problem);
  solved.simulation.set_up();
  const std::size_t memory = solved.simulation.memory_bytes();
  CHECK(solved.simulation.solve().residual_history == solved.convergence.residual_history);
  CHECK(potential_of(solved.simulation, problem.domain) == solved.potential);
  CHECK(solved.simulation.memory_bytes() == memory);
  CHECK(memory >= Simulation::memory_floor(problem.domain));
}

}  // namespace
}  // namespace voltgrid::testing
