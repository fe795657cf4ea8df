#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <numbers>

#include "selftest/selftest.hpp"
#include "solved.hpp"

namespace voltgrid::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

/// x_min is at 1 V and x_max at 0 V.
Problem channel(std::array<int, 3> cells) {
  Problem problem = box_of(cells, 1, {}, Kind::Insulating);
  problem.sides[0] = {Kind::Fixed, 1};
  problem.sides[1] = {Kind::Fixed, 0};
  return problem;
}

TEST_CASE("the self-test passes") {
  for (const selftest::Check& check : selftest::run_checks()) {
    CAPTURE(check.name, check.detail);
    CHECK(check.passed);
  }
}

TEST_CASE("a foil shields, and has the right field on both sides") {
  const auto [from, to] = GENERATE(std::pair(7.2, 7.2), std::pair(7.5, 7.5), std::pair(7.0, 7.0),
                                   std::pair(7.6, 7.9), std::pair(7.0, 8.0));
  const int depth = GENERATE(0, 3);
  CAPTURE(from, to, depth);
  Problem problem = channel({20, 4, depth});
  problem.electrodes = {metal({Box{{from, -1, -1}, {to, 9, 9}}}, 5)};
  if (to - from == 1) {  // As a picture.
    problem.electrodes[0].shape.reset();
    for (int i = 0; i < problem.domain.cell_count(); ++i) problem.regions.push_back(i % 20 == 7 ? 1 : 0);
  }
  Solved solved(problem);
  const double left = -4 / from, right = 5 / (20 - to);
  CHECK(relative_error(solved.charge(), eps0 * 4 * std::max(depth, 1) * (right - left)) < 1e-6);
  for (const double distance : {0.05, 0.4, 3.0}) {
    const Sample before = solved.at({from - distance, 1.3, 1}), after = solved.at({to + distance, 1.3, 1});
    CHECK(relative_error(before.field[0], left) < 1e-5);
    CHECK(relative_error(after.field[0], right) < 1e-5);
    CHECK(std::abs(before.potential - (5 + left * distance)) < 1e-5);
    CHECK(std::abs(after.potential - (5 - right * distance)) < 1e-5);
  }
}

TEST_CASE("shapes that describe the same metal give the same potential") {
  const auto potential = [](const Shape& shape, int depth) {
    Problem problem = channel({30, 24, depth});
    problem.electrodes = {metal(shape, 3)};
    return Solved(problem).potential;
  };
  using enum Combination::Kind;
  const int depth = GENERATE(0, 5);
  const Shape box{Box{{10.3, 8.1, -9}, {19.9, 15.5, 9}}};
  const Shape polygon{Polygon{{{10.3, 8.1}, {19.9, 8.1}, {19.9, 15.5}, {10.3, 15.5}}}};
  const Shape left{Box{{10.3, 8.1, -9}, {14.5, 15.5, 9}}}, right{Box{{14.5, 8.1, -9}, {19.9, 15.5, 9}}};
  const Shape longer{Box{{10.3, 8.1, -9}, {25.2, 15.5, 9}}}, end{Box{{19.9, 8.1, -9}, {25.2, 15.5, 9}}};
  const Values expected = potential(box, depth);
  for (const Shape& same :
       {polygon, Shape{Combination{Union, {left, right}}}, outside(Shape{Combination{Union, {outside(box)}}}),
        Shape{Combination{Intersection, {longer, Shape{Box{{0, 0, -9}, {19.9, 20, 9}}}}}}})
    CHECK(largest_difference(potential(same, depth), expected) < 1e-5);
  // The faces that the two boxes share must leave no film behind.
  CHECK(largest_difference(potential(without(longer, end), depth), expected) < 1e-3);

  if (depth == 0) {
    const Shape slanted{Polygon{{{8.6, 5.2}, {7.4, 6.8}, {19.4, 15.8}, {20.6, 14.2}}}};
    CHECK(largest_difference(potential({Cylinder{{8, 6}, {20, 15}, 1}}, 0), potential(slanted, 0)) < 1e-4);
  } else {
    const Values rod = potential({Cylinder{{15, 12, -1}, {15, 12, 9}, 4.3}}, depth);
    CHECK(largest_difference({rod.begin(), rod.begin() + 30 * 24}, potential(ball(4.3, {15, 12}), 0)) < 1e-5);
  }
}

TEST_CASE("an interface along the field is exact, whichever kind of shape makes it") {
  const int depth = GENERATE(0, 3);
  constexpr double top = 4.37;
  std::vector<Shape> slabs{{Box{{-9, -9, -9}, {19, top, 9}}},
                           {Polygon{{{-9, -9}, {19, -9}, {19, top}, {-9, top}}}},
                           {Cylinder{{5, -9, 0}, {5, top, 0}, 20}},
                           without(ball(50), {Cylinder{{5, top, 0}, {5, 19, 0}, 20}})};
  if (depth == 0) slabs.push_back({Cylinder{{-9, 0}, {19, 0}, top}});
  for (const Shape& slab : slabs) {
    Problem problem = channel({10, 8, depth});
    problem.dielectrics = {{"slab", 10, slab}};
    const double capacitance = eps0 * (10 * top + 8 - top) * std::max(depth, 1) / 10;
    CHECK(relative_error(Solved(problem).measured.energy.value(), capacitance / 2) < 1e-7);
  }
}

TEST_CASE("a dielectric ball centred on the middle of a half link is like one just beside that") {
  const auto energy = [](double x) {
    Problem problem = channel({40, 40, 0});
    problem.dielectrics = {{"bead", 10, ball(9.3, {x, 20.1})}};
    return Solved(problem).measured.energy.value();
  };
  CHECK(relative_error(energy(20.25), energy(20.2501)) < 1e-6);
}

TEST_CASE("metal wins over dielectric, and a later entry over an earlier one, picture or shape") {
  Problem problem = channel({6, 1, 0});
  problem.regions = {0, 2, 4, 0, 0, 4};
  problem.electrodes = {
      metal({Box{{1, -1}, {4, 2}}}, 0), {"drawn", 0, {}, {}}, metal({Box{{3, -1}, {4, 2}}}, 0)};
  problem.dielectrics = {{"drawn", 2, {}}, {"over", 3, Shape{Box{{-1, -1}, {5.8, 2}}}}};
  std::vector<Region> regions(6);
  Simulation(problem).read_regions({0, 1}, regions);
  CHECK(regions == std::vector<Region>{5, 2, 1, 3, 5, 5});
}

TEST_CASE("a shape that the grid cannot feel is an error") {
  Problem problem = channel({10, 10, 0});
  SECTION("metal") { problem.electrodes = {metal(ball(0.2, {5, 5}), 1)}; }
  SECTION("dielectric") { problem.dielectrics = {{"far", 2, ball(1, {50, 5})}}; }
  SECTION("charge") { problem.charged_shapes = {{ball(1, {50, 5}), 1}}; }
  CHECK_THROWS_AS(Simulation(problem), InputError);
}

TEST_CASE(
    "with no fixed potential, a neutral charge gives the answer of zero mean and a net charge an error") {
  constexpr int nx = 63, ny = 20;
  const Kind sides = GENERATE(Kind::Periodic, Kind::Insulating);
  const double k = 2 * std::numbers::pi / nx;
  Problem problem = box_of({nx, ny, 0}, 1, {}, sides);
  Values expected;
  for (int i = 0; i < nx * ny; ++i) {
    expected.push_back(std::cos(k * (i % nx + 0.5)));
    problem.charge_density.push_back(static_cast<float>(eps0 * (2 - 2 * std::cos(k)) * expected.back()));
  }
  const Method method = GENERATE(Method::Multigrid, Method::Sor);
  CHECK(largest_difference(Solved(problem, {.method = method}).potential, expected) < 3e-6);
  problem.charge_density[5] += eps0;
  CHECK_THROWS_WITH(Simulation(problem).solve(), ContainsSubstring("net charge"));
}

TEST_CASE("two floating plates with opposite charges need no fixed potential") {
  Problem problem = box_of({20, 5, 0}, 1, {}, Kind::Insulating);
  problem.electrodes = {{"a", 0, 5 * eps0, Shape{Box{{-1, -1}, {2, 9}}}},
                        {"b", 0, -5 * eps0, Shape{Box{{18, -1}, {21, 9}}}}};
  const Solved solved(problem);
  CHECK(std::abs(solved.measured.electrodes[0].voltage - 8) < 1e-5);
  CHECK(std::abs(solved.measured.electrodes[1].voltage + 8) < 1e-5);
}

TEST_CASE("hundreds of floating conductors, and thin slanted ones, converge quickly") {
  Problem problem = channel({600, 500, 0});
  SECTION("discs") {
    for (int i = 0; i < 500; ++i)
      problem.electrodes.push_back(
          {"disc", 0, 0, ball(4 + i % 5, {12.3 + 24 * (i % 25), 12.7 + 25 * std::floor(i / 25.0)})});
  }
  SECTION("a diagonal line of single pixels") {
    problem.electrodes = {{"line", 0, 0, {}}};
    problem.regions.resize(problem.domain.cell_count());
    for (int i = 50; i < 450; ++i) problem.regions[i * 600 + i + 50] = 1;
  }
  const Solved solved(problem);
  CHECK(solved.convergence.iterations <= 30);
  for (const ElectrodeState& electrode : solved.measured.electrodes)
    CHECK(std::abs(electrode.charge.value()) < 1e-9 * eps0);
}

TEST_CASE("where conductors meet, charge and energy are undefined unless their voltages agree") {
  Problem problem = box_of({6, 5, 0}, 1, {}, Kind::Fixed);
  problem.electrodes = {{"a", 1, {}, {}}, {"b", 2, {}, {}}};
  problem.regions.resize(30);
  problem.regions[2 * 6 + 2] = 1;
  problem.regions[GENERATE(2 * 6 + 3, 3 * 6 + 3)] = 2;  // By an edge, or by a corner.
  Solved solved(problem);
  REQUIRE(solved.measured.contacts.size() == 1);
  CHECK(solved.measured.contacts[0].place[0] == 3);
  CHECK_FALSE(solved.measured.energy);
  CHECK_FALSE(solved.measured.electrodes[0].charge);
  CHECK_THROWS_WITH(solved.simulation.capacitance({}), ContainsSubstring("\"a\" and \"b\" meet"));

  problem.electrodes[1].voltage = 1;
  CHECK(Solved(problem).measured.energy);
  problem.electrodes[1].charge = 0;
  CHECK_THROWS_WITH(Simulation(problem), ContainsSubstring("floating conductor cannot touch"));
}

TEST_CASE("a fixed side counts as a conductor, and a buried contact does no harm") {
  Problem problem = box_of({7, 7, 0}, 1, {}, Kind::Fixed);
  problem.electrodes = {{"shell", 1, {}, {}}, {"core", 2, {}, {}}};
  for (int i = 0; i < 49; ++i)
    problem.regions.push_back(i == 24 ? 2 : std::abs(i % 7 - 3) < 2 && std::abs(i / 7 - 3) < 2 ? 1 : 0);
  Solved buried(problem);
  CHECK(buried.measured.contacts.empty());
  CHECK(buried.simulation.capacitance({}).maxwell[1][1] == 0);

  problem.regions[3] = 1;
  const Solved touching(problem);
  REQUIRE(touching.measured.contacts.size() == 1);
  CHECK(touching.measured.contacts[0].second == "y_min");
  CHECK(touching.measured.electrodes[1].charge);
}

TEST_CASE("open sides are refused where the field would not decay as in free space") {
  Problem problem = box_of({8, 8, 8}, 1, {}, Kind::Open);
  SECTION("periodic") { problem.sides[0].kind = problem.sides[1].kind = Kind::Periodic; }
  SECTION("between plates") { problem.sides[0].kind = problem.sides[1].kind = Kind::Fixed; }
  SECTION("between mirrors") { problem.sides[2].kind = problem.sides[3].kind = Kind::Insulating; }
  SECTION("beside a biased plane") { problem.sides[4] = {Kind::Fixed, 3}; }
  CHECK_THROWS_WITH(Simulation(problem), ContainsSubstring("open sides"));
}

}  // namespace
}  // namespace voltgrid::testing
