// Extreme sizes and magnitudes.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "solved.hpp"
#include "suite.hpp"

namespace voltgrid::testing {
namespace {

TEST_CASE("the answer scales with the voltages and does not depend on the cell size") {
  Problem problem = bench::make_case("wires", GENERATE(bench::Cells{101, 90}, bench::Cells{30, 31, 29}));
  const Solved unit(problem);
  const double volts = GENERATE(1e-14, 1e10), metres = GENERATE(1e-9, 1e3);
  for (Electrode& electrode : problem.electrodes) electrode.voltage *= volts;
  problem.domain.cell_size = {metres, metres, metres};
  Solved scaled(problem);
  for (double& value : scaled.potential) value /= volts;
  CHECK(largest_difference(scaled.potential, unit.potential) < 1e-6 * range_of(unit.potential));
  CHECK(relative_error(scaled.measured.max_field, unit.measured.max_field * volts / metres) < 1e-6);
}

TEST_CASE("a small difference on top of a large voltage is resolved") {
  Problem problem = bench::make_case("wires", {201, 190});
  const Values expected = Solved(problem).potential;
  for (Electrode& electrode : problem.electrodes) electrode.voltage = 1e4 + 1e-5 * electrode.voltage;
  Values potential = Solved(problem).potential;
  for (double& value : potential) value = (value - 1e4) * 1e5;
  CHECK(largest_difference(potential, expected) < 2e-6 * range_of(expected));
}

TEST_CASE("one voltage everywhere gives that voltage, and no charge") {
  Problem problem = bench::make_case("wires", {60, 50});
  const double voltage = GENERATE(0.0, 0.1, -1e12);
  for (Electrode& electrode : problem.electrodes) electrode.voltage = voltage;
  const Solved solved(problem);
  CHECK(solved.potential == Values(solved.potential.size(), voltage));
  CHECK(solved.charge() == 0);
  CHECK(solved.measured.max_field == 0);
}

TEST_CASE("a grid with no free cell holds its electrodes' voltages") {
  Problem problem = box_of({2, 2, 0}, 1, {}, Kind::Fixed);
  problem.electrodes = {{"a", 1, {}, {}}, {"b", 2, {}, {}}};
  problem.regions = {1, 2, 2, 1};
  const Solved solved(problem, {.method = GENERATE(Method::Multigrid, Method::Jacobi)});
  CHECK(solved.potential == Values{1, 2, 2, 1});
  CHECK(solved.measured.energy == 0);
}

TEST_CASE("long thin grids give a straight line") {
  using Size = std::array<int, 3>;
  const Size cells =
      GENERATE(Size{1, 100000, 0}, Size{2, 131072, 0}, Size{131072, 2, 0}, Size{3, 3, 0}, Size{2, 1, 20000});
  CAPTURE(cells);
  const auto axis = std::ranges::max_element(cells) - cells.begin();
  Problem problem = box_of(cells, 1, {}, Kind::Insulating);
  problem.sides[2 * axis] = {Kind::Fixed, 0};
  problem.sides[2 * axis + 1] = {Kind::Fixed, 1};
  const int stride = axis == 0 ? 1 : axis == 1 ? cells[0] : cells[0] * cells[1];
  Values expected;
  for (int i = 0; i < problem.domain.cell_count(); ++i)
    expected.push_back((i / stride % cells[axis] + 0.5) / cells[axis]);
  const Solved solved(problem);
  CHECK(largest_difference(solved.potential, expected) < 1e-6);
  CHECK(solved.convergence.iterations <= 20);
}

TEST_CASE("a layer of extreme permittivity is right by default") {
  const double permittivity = GENERATE(1e-6, 1e6, 1e9, 1e12);
  CAPTURE(permittivity);
  Problem problem = box_of({90, 40, 0}, 1, {}, Kind::Insulating);
  problem.sides[0] = {Kind::Fixed, 0};
  problem.sides[1] = {Kind::Fixed, 1};
  problem.dielectrics = {{"layer", permittivity, {}}};
  Values expected;
  for (int i = 0; i < 90 * 40; ++i) {
    const double x = i % 90 + 0.5, within = std::clamp(x - 30, 0.0, 30.0);
    problem.regions.push_back(x > 30 && x < 60 ? 1 : 0);
    expected.push_back((x - within + within / permittivity) / (60 + 30 / permittivity));
  }
  CHECK(largest_difference(Solved(problem).potential, expected) < 1e-6);
}

TEST_CASE("numbers that are not numbers are refused") {
  Problem problem = box_of({4, 4, 0}, 1, {}, Kind::Fixed);
  const double bad = GENERATE(NAN, INFINITY);
  SECTION("voltage") { problem.sides[0].voltage = bad; }
  SECTION("size") { problem.domain.cell_size[1] = bad; }
  SECTION("permittivity") { problem.dielectrics = {{"bad", bad, {}}}; }
  SECTION("shape") { problem.electrodes = {metal(ball(1, {bad, 2}), 1)}; }
  SECTION("density") { problem.charge_density.assign(16, bad); }
  CHECK_THROWS_AS(Simulation(problem), InputError);
}

TEST_CASE("a grid that cannot fit is refused with the need") {
  CHECK_THROWS_WITH(Simulation(box_of({20000, 20000, 20000}, 1, {}, Kind::Fixed)),
                    Catch::Matchers::ContainsSubstring("GB"));
}

}  // namespace
}  // namespace voltgrid::testing
