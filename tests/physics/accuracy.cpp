// Against closed forms. Each case prints its error; docs/accuracy.md holds the table.
#include <cstdio>
#include <numbers>

#include "solved.hpp"

namespace voltgrid::testing {
namespace {

using std::numbers::pi;

void report(const char* name, double error, double allowed) {
  std::printf("%-50s %.1e (at most %.0e)\n", name, error, allowed);
  CAPTURE(name);
  CHECK(error <= allowed);
}

void report_charge(const char* name, const Problem& problem, double exact, double allowed) {
  report(name, relative_error(Solved(problem).charge(), exact), allowed);
}

constexpr double inner = 0.31, outer = 0.97;

Problem coax(int cells, double offset = 0) {
  Problem problem = box_of({cells, cells, 0}, 2.0 / cells, {-1, -1}, Kind::Insulating);
  problem.electrodes = {metal(ball(inner, {offset, 0.3 * offset}), 1), metal(outside(ball(outer)), 0)};
  return problem;
}

double coax_capacitance(double offset) {
  const double squared = offset * offset * (1 + 0.3 * 0.3);
  return 2 * pi * eps0 / std::acosh((inner * inner + outer * outer - squared) / (2 * inner * outer));
}

/// Plates on the bottom and top edges of a unit square; the charge is the lower one's.
Problem plates(int cells) {
  Problem problem = box_of({cells, cells, 0}, 1.0 / cells, {}, Kind::Insulating);
  problem.electrodes = {metal({Box{{-1, -1}, {2, 0}}}, 1)};
  problem.sides[3].kind = Kind::Fixed;
  return problem;
}

TEST_CASE("plates with layered dielectrics", "[accuracy]") {
  Problem picture = box_of({40, 101, 0}, 0.01, {}, Kind::Insulating);
  picture.sides[3].kind = Kind::Fixed;
  picture.electrodes = {{"plate", 1, {}, {}}};
  picture.dielectrics = {{"first", 3.9, {}}, {"second", 80, {}}};
  for (int row = 0; row < 101; ++row)
    picture.regions.insert(picture.regions.end(), 40, row == 0 ? 1 : row <= 30 ? 2 : row <= 55 ? 3 : 0);
  report_charge("layered plates, picture", picture, eps0 * 40 / (30 / 3.9 + 25 / 80.0 + 45), 1e-7);

  Problem shapes = plates(100);
  shapes.dielectrics = {{"first", 3.9, Shape{Box{{-1, 0}, {2, 0.3137}}}},
                        {"second", 80, Shape{Box{{-1, 0.3137}, {2, 0.555}}}}};
  report_charge("layered plates, shapes", shapes, eps0 / (0.3137 / 3.9 + (0.555 - 0.3137) / 80 + 0.445),
                1e-7);
}

TEST_CASE("coax and eccentric coax, to second order", "[accuracy]") {
  for (const double offset : {0.0, 0.4}) {
    const auto error = [&](int cells) {
      return relative_error(Solved(coax(cells, offset)).charge(), coax_capacitance(offset));
    };
    report(offset == 0 ? "coax, 400^2" : "eccentric coax, 400^2", error(400), 1e-4);
    // How a circle cuts the grid scatters the error, so each end of the range is a mean over a few sizes.
    double coarse = 0, fine = 0;
    for (int cells = 56; cells < 64; ++cells) {
      coarse += error(cells);
      fine += error(8 * cells);
    }
    const double order = std::log(coarse / fine) / std::log(8.0);
    std::printf("  order %.2f\n", order);
    CHECK(order >= 1.9);
  }
}

TEST_CASE("coax with two dielectrics", "[accuracy]") {
  constexpr double middle = 0.62;
  for (const bool high_inside : {true, false}) {
    const double inside = high_inside ? 10 : 1, beyond = high_inside ? 1 : 10;
    const double exact =
        2 * pi * eps0 / (std::log(middle / inner) / inside + std::log(outer / middle) / beyond);
    Problem problem = coax(400);
    problem.dielectrics = {{"layer", 10, high_inside ? ball(middle) : outside(ball(middle))}};
    Solved shapes(problem);
    report(high_inside ? "coax 10:1, shapes" : "coax 1:10, shapes", relative_error(shapes.charge(), exact),
           5e-4);

    problem.regions.resize(problem.domain.cell_count());
    shapes.simulation.read_regions({0, 400}, problem.regions);
    problem.electrodes[0].shape = problem.electrodes[1].shape = problem.dielectrics[0].shape = std::nullopt;
    report_charge(high_inside ? "coax 10:1, picture" : "coax 1:10, picture", problem, exact, 3e-3);
  }
}

TEST_CASE("a slab along the field, its edge inside a cell", "[accuracy]") {
  Problem problem = plates(50);
  problem.dielectrics = {{"slab", 10, Shape{Box{{-1, -1}, {0.4074, 2}}}}};
  Solved solved(problem);
  report("slab along the field, 50^2", relative_error(solved.charge(), eps0 * (4.074 + 1 - 0.4074)), 2e-3);
  CHECK(relative_error(solved.measured.max_field, 1) < 1e-5);
}

TEST_CASE("a round rod along the field, in 3D", "[accuracy]") {
  Problem problem = box_of({30, 30, 30}, 1.0 / 30, {}, Kind::Insulating);
  problem.sides[4] = {Kind::Fixed, 0};
  problem.sides[5] = {Kind::Fixed, 1};
  problem.dielectrics = {{"rod", 10, Shape{Cylinder{{0.48, 0.53, 0}, {0.48, 0.53, 1}, 0.21}}}};
  report("rod along the field, 30^3",
         relative_error(Solved(problem).measured.energy.value(), eps0 * (1 + 9 * pi * 0.21 * 0.21) / 2),
         2e-3);
}

TEST_CASE("coax with a floating shell", "[accuracy]") {
  constexpr double charge = 2 * eps0;
  for (const double thickness : {0.1, 0.001}) {
    Problem problem = coax(400);
    problem.electrodes.push_back({"shell", 0, charge, without(ball(0.5 + thickness), ball(0.5))});
    const double within = 2 * pi * eps0 / std::log(0.5 / inner),
                 beyond = 2 * pi * eps0 / std::log(outer / (0.5 + thickness));
    const double voltage = (charge + within) / (within + beyond);
    const Solved solved(problem);
    report(thickness > 0.01 ? "floating shell" : "floating shell, a fifth of a cell thick",
           std::max(relative_error(solved.measured.electrodes[2].voltage, voltage),
                    relative_error(solved.charge(), within * (1 - voltage))),
           5e-4);
    CHECK(relative_error(solved.charge(2), charge) < 1e-9);
    CHECK(solved.convergence.iterations <= 30);
  }
}

TEST_CASE("concentric spheres in r-z, in millimetres", "[accuracy]") {
  Problem problem = box_of({400, 200, 0}, 0.05e-3, {-10e-3, 0}, Kind::Insulating);
  problem.domain.axisymmetric = true;
  problem.electrodes = {metal(ball(3e-3), 1), metal(outside(ball(9.5e-3)), 0)};
  Solved solved(problem);
  const double strength = 1 / (1 / 3e-3 - 1 / 9.5e-3);
  report("concentric spheres, r-z", relative_error(solved.charge(), 4 * pi * eps0 * strength), 5e-4);
  const Sample on_axis = solved.at({5e-3, 0});
  CHECK(relative_error(on_axis.potential, strength * (1 / 5e-3 - 1 / 9.5e-3)) < 5e-4);
  CHECK(relative_error(on_axis.field[0], strength / 25e-6) < 2e-2);
  CHECK(on_axis.field[1] == 0);
}

TEST_CASE("a uniformly charged cylinder", "[accuracy]") {
  Problem problem = box_of({7, 200, 0}, 0.005, {}, Kind::Insulating);
  problem.domain.axisymmetric = true;
  problem.sides[3].kind = Kind::Fixed;
  for (const double radius : {1.0, 0.4321}) {
    problem.charged_shapes = {{{Box{{-1, -1}, {1, radius}}}, 4 * eps0}};
    const auto exact = [&](double r) {
      return radius * radius *
             (r < radius ? 1 - r * r / (radius * radius) - 2 * std::log(radius) : -2 * std::log(r));
    };
    Values expected;
    for (int row = 0; row < 200; ++row) expected.insert(expected.end(), 7, exact((row + 0.5) / 200));
    report(radius == 1 ? "charged cylinder, filling its pipe" : "charged cylinder, edge inside a cell",
           largest_difference(Solved(problem).potential, expected) / exact(0), 1e-4);
  }
}

TEST_CASE("open sides", "[accuracy]") {
  Problem sphere = box_of({96, 96, 96}, 1 / 16.0, {-3, -3, -3}, Kind::Open);
  sphere.electrodes = {metal(ball(1), 1)};
  report_charge("sphere in an open box", sphere, 4 * pi * eps0, 5e-3);
  sphere.domain.cells = {48, 48, 48};
  sphere.domain.origin = {};
  for (const int face : {0, 2, 4}) sphere.sides[face].kind = Kind::Insulating;
  report_charge("sphere in an open box, octant", sphere, 4 * pi * eps0 / 8, 5e-3);

  Problem wires = box_of({400, 400, 0}, 0.04, {-8, -8}, Kind::Open);
  wires.electrodes = {metal(ball(0.3, {1, 0}), 1), metal(ball(0.3, {-1, 0}), 0)};
  const Solved pair(wires);
  report("two wires in open 2D", relative_error(pair.charge(), pi * eps0 / std::acosh(1 / 0.3)), 5e-3);
  CHECK(relative_error(pair.charge(1), -pair.charge()) < 1e-6);

  wires.domain.cells = {100, 200, 1};
  wires.domain.origin = {0, -4};
  wires.electrodes.pop_back();
  wires.sides[0] = {Kind::Fixed, -2};
  report_charge("wire beside a plane, open 2D", wires, 3 * 2 * pi * eps0 / std::acosh(1 / 0.3), 5e-3);

  Problem above = box_of({300, 200, 0}, 0.03, {}, Kind::Open);
  above.domain.axisymmetric = true;
  above.sides[0].kind = Kind::Fixed;
  above.electrodes = {metal(ball(1, {2, 0}), 1)};
  double series = 0;
  for (int n = 1; n < 40; ++n) series += std::sinh(std::acosh(2.0)) / std::sinh(n * std::acosh(2.0));
  report_charge("sphere beside a plane, open r-z", above, 4 * pi * eps0 * series, 5e-3);
}

TEST_CASE("the unit cube in open space", "[accuracy]") {
  Problem problem = box_of({120, 120, 120}, 1 / 96.0, {}, Kind::Open);
  for (const int face : {0, 2, 4}) problem.sides[face].kind = Kind::Insulating;
  problem.electrodes = {metal({Box{{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}}, 1)};
  report_charge("unit cube, octant", problem, 0.66067813 * 4 * pi * eps0 / 8, 2e-3);
}

TEST_CASE("the Maxwell matrix of three wires over a substrate", "[accuracy]") {
  Problem problem = box_of({400, 300, 0}, 0.01, {}, Kind::Fixed);
  problem.electrodes = {metal(ball(0.2, {1, 1.3}), 3), metal({Box{{1.7, 1}, {2.4, 1}}}, -1),
                        metal(ball(0.1, {3, 2}), 2)};
  problem.dielectrics = {{"substrate", 9.8, Shape{Box{{-1, -1}, {5, 1}}}}};
  Solved solved(problem);
  const Matrix maxwell = solved.simulation.capacitance({}).maxwell;
  double asymmetry = 0, mismatch = 0;
  for (int i = 0; i < 3; ++i) {
    double charge = 0;
    for (int j = 0; j < 3; ++j) {
      asymmetry = std::max(asymmetry, relative_error(maxwell[i][j], maxwell[j][i]));
      charge += maxwell[i][j] * problem.electrodes[j].voltage;
    }
    mismatch = std::max(mismatch, relative_error(charge, solved.charge(i)));
  }
  report("Maxwell matrix, asymmetry", asymmetry, 1e-6);
  report("Maxwell matrix, against a direct run", mismatch, 1e-5);
}

TEST_CASE("the field beside curved metal", "[accuracy]") {
  Solved solved(coax(400));
  const double strength = 1 / std::log(outer / inner);
  report("coax, largest field", relative_error(solved.measured.max_field, strength / inner), 2e-2);
  const Point place = solved.measured.max_field_place;
  CHECK(std::abs(std::hypot(place[0], place[1]) - inner) < 0.005);
  for (const double radius : {inner + 0.001, inner + 0.004, 0.6, outer - 0.001}) {
    const Sample sample = solved.at({0.6 * radius, -0.8 * radius});
    CHECK(std::abs(sample.potential - strength * std::log(outer / radius)) < 3e-4);
    CHECK(relative_error(sample.field[1], -0.8 * strength / radius) < 3e-2);
  }
  CHECK(solved.at({0.1, 0.1}).potential == 1);
}

}  // namespace
}  // namespace voltgrid::testing
