// Every rank solves each problem alone, and then its share of it. No test may leave early, or the others
// would wait.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <map>

#include "grid/messages.hpp"
#include "grid/world.hpp"
#include "physics/solved.hpp"
#include "random_problem.hpp"
#include "suite.hpp"

namespace voltgrid::testing {
namespace {

using Cells = std::array<int, 3>;

const Ranks& ranks() { return grid::world().ranks; }

/// Each kind of number by its name, so that each is compared on its own scale.
using Readings = std::map<std::string, Values>;

Readings arrays_in(const Block& block, Simulation& simulation, const Problem& problem) {
  const Block held = problem.block();
  const int dimensions = problem.domain.dimensions;
  Values potential(held.cell_count()), field(held.cell_count() * dimensions);
  simulation.read_potential(layers_of(held, dimensions), potential);
  simulation.read_field(layers_of(held, dimensions), field);
  Readings all;
  Values &potentials = all["potential"], &fields = all["field"];
  for (int z = block.first[2]; z < block.first[2] + block.cells[2]; ++z)
    for (int y = block.first[1]; y < block.first[1] + block.cells[1]; ++y)
      for (int x = 0; x < block.cells[0]; ++x) {
        const int i = ((z - held.first[2]) * held.cells[1] + y - held.first[1]) * held.cells[0] + x;
        potentials.push_back(potential[i]);
        for (int axis = 0; axis < dimensions; ++axis) fields.push_back(field[i * dimensions + axis]);
      }
  return all;
}

/// The probes lie on a diagonal, which crosses every cut and ends in two corners.
Readings readings(Simulation& simulation, const Domain& domain) {
  std::vector<Point> points(1001);
  for (std::size_t i = 0; i < points.size(); ++i)
    for (int axis = 0; axis < 3; ++axis)
      points[i][axis] =
          domain.origin[axis] + domain.cells[axis] * domain.cell_size[axis] * static_cast<double>(i) / 1000;
  Readings all;
  for (const auto& [potential, field] : simulation.probe(points)) {
    all["volts"].push_back(potential);
    std::ranges::copy(field, std::back_inserter(all["field"]));
  }

  const Measurements measured = simulation.measure();
  all["field"].push_back(measured.max_field);
  if (measured.energy) all["energy"] = {*measured.energy};
  for (const auto& [voltage, charge] : measured.electrodes) {
    all["volts"].push_back(voltage);
    all["charge"].push_back(charge.value_or(0));
    all["has a charge"].push_back(charge ? 1 : 0);
  }
  for (const Contact& contact : measured.contacts)
    std::ranges::copy(contact.place, std::back_inserter(all["contacts"]));
  return all;
}

void check_same(Readings shared, const Readings& alone) {
  CHECK(shared.size() == alone.size());
  for (const auto& [kind, expected] : alone) {
    INFO(kind);
    const Values& actual = shared[kind];
    CHECK(actual.size() == expected.size());
    if (actual.size() == expected.size())
      CHECK(largest_difference(actual, expected) <=
            1e-6 * largest_difference(expected, Values(expected.size())));
  }
}

void check_like_one_rank(const Problem& whole, const SolverOptions& options = {}) {
  const Problem share = share_of(whole, ranks());
  Simulation alone(whole, options), shared(share, options);
  const Convergence expected = alone.solve(), actual = shared.solve();
  CHECK(actual.converged == expected.converged);
  CHECK(std::abs(actual.iterations - expected.iterations) <= 1);
  // A fault in a coarse level would leave the answer right, and only change the way to it.
  const std::size_t early = std::min<std::size_t>(2, expected.residual_history.size() - 1);
  CHECK(relative_error(actual.residual_history.at(early), expected.residual_history[early]) < 1e-2);

  const Readings arrays = arrays_in(share.block(), shared, share);
  check_same(arrays, arrays_in(share.block(), alone, whole));
  check_same(readings(shared, whole.domain), readings(alone, whole.domain));

  shared.set_up();
  shared.solve();
  CHECK((arrays_in(share.block(), shared, share) == arrays));
}

TEST_CASE("the blocks tile the grid, or each is the whole of one that is too thin") {
  REQUIRE(ranks().size() > 1);
  const Cells cells = GENERATE(Cells{5, 301, 1}, Cells{9, 31, 47}, Cells{3, 2, 90});
  Problem numbered = box_of(cells, 1, {}, Kind::Fixed);
  numbered.charge_density.resize(numbered.domain.cell_count());
  std::iota(numbered.charge_density.begin(), numbered.charge_density.end(), 0);
  Values all = grid::joined(ranks(), share_of(numbered, ranks()).charge_density);
  std::ranges::sort(all);
  CHECK(all == numbered.charge_density);
  CHECK(block_of({900, 3, 1}, ranks()).cells == Cells{900, 3, 1});
}

TEST_CASE("random problems with every kind of side and cell") {
  const Cells cells =
      GENERATE(Cells{37, 9, 0}, Cells{2, 3, 0}, Cells{311, 463, 0}, Cells{3000, 17, 0}, Cells{17, 5, 4},
               Cells{1, 9, 11}, Cells{61, 53, 47}, Cells{700, 13, 14}, Cells{90, 3, 250});
  const unsigned seed = GENERATE(range(0, 6));
  CAPTURE(cells, seed);
  check_like_one_rank(random_problem(seed, cells));
}

TEST_CASE("the benchmark's geometries") {
  const std::string_view name = GENERATE(from_range(bench::geometries));
  CAPTURE(name);
  check_like_one_rank(bench::make_case(name, GENERATE(bench::Cells{403, 505}, bench::Cells{64, 57, 75})));
}

TEST_CASE("every method, cycle, degree and precision") {
  SolverOptions options =
      GENERATE(SolverOptions{.method = Method::Jacobi}, SolverOptions{.method = Method::Sor},
               SolverOptions{.method = Method::GaussSeidel}, SolverOptions{.method = Method::Cg},
               SolverOptions{.cycle = Cycle::W}, SolverOptions{.smoother_degree = 5},
               SolverOptions{.precision = Precision::Double});
  options.iterations = options.method == Method::Multigrid ? 4 : 30;
  Problem problem = bench::make_case("blobs", {150, 301});
  problem.sides[2].kind = problem.sides[3].kind = Kind::Periodic;
  check_like_one_rank(problem, options);
}

TEST_CASE("shapes, floating conductors and space charge that lie across the cuts") {
  const int depth = GENERATE(0, 37);
  const Kind sides = GENERATE(Kind::Fixed, Kind::Open, Kind::Periodic);
  CAPTURE(depth, sides);
  Problem problem = box_of({48, 60, depth}, 1, {0, 0, -18}, sides);
  problem.domain.axisymmetric = depth == 0 && sides == Kind::Fixed;
  problem.electrodes = {metal(ball(5.3, {12, 30, 0}), 1),
                        metal({Box{{3, 58.7, -30}, {9, 70, 30}}}, -1),
                        {"foil", 0, eps0, Shape{Box{{25, 30, -9}, {33, 30, 9}}}},
                        {"rod", 0, 0.0, Shape{Cylinder{{38, 8, -12}, {42, 50, 11}, 1.1}}}};
  problem.dielectrics = {{"bead", 7, ball(9.5, {24, 16, 1})}};
  problem.charged_shapes = {{ball(3, {20, 50, 12 * (depth > 0 ? 1.0 : 0)}), 0.1 * eps0}};
  check_like_one_rank(problem);
}

TEST_CASE("a capacitance, and a contact that only one rank can see") {
  Problem problem = box_of({40, 48, 0}, 1, {}, Kind::Fixed);
  problem.electrodes = {metal(ball(4, {10, 10, 0}), 1), metal({Box{{20, 18, 0}, {30, 24, 0}}}, 0)};
  const auto maxwell = [&](const Ranks& solvers) {
    const Matrix matrix = Simulation(share_of(problem, solvers)).capacitance({}).maxwell;
    return Readings{{"maxwell", {matrix[0][0], matrix[0][1], matrix[1][0], matrix[1][1]}}};
  };
  check_same(maxwell(ranks()), maxwell({}));

  problem.electrodes.push_back(metal({Box{{20, 24, 0}, {30, 30, 0}}}, 2));
  CHECK_THROWS_AS(maxwell(ranks()), InputError);
  check_like_one_rank(problem);
}

TEST_CASE("a rank's memory falls with its share") {
  const Problem whole = bench::make_case("blobs", {4000, 4000});
  CHECK(Simulation(share_of(whole, ranks())).memory_bytes() * ranks().size() <
        Simulation(whole).memory_bytes() * 5 / 4);
}

}  // namespace
}  // namespace voltgrid::testing
