#include "selftest/selftest.hpp"

#include <cmath>
#include <exception>
#include <functional>
#include <numbers>
#include <sstream>

#include "selftest/device_checks.hpp"
#include "voltgrid/simulation.hpp"

namespace voltgrid::selftest {
namespace {

using std::numbers::pi;

Check count_is_zero(std::int64_t count, const std::string& of_what) {
  return {{}, count == 0, std::to_string(count) + ' ' + of_what};
}

/// Compares the charge on the first electrode, in units of the vacuum's permittivity.
Check charge_is(const Problem& problem, double exact, double allowed, const SolverOptions& options = {}) {
  Simulation simulation(problem, options);
  const Convergence convergence = simulation.solve();
  const double error =
      std::abs(simulation.measure().electrodes[0].charge.value() / vacuum_permittivity / exact - 1);
  std::ostringstream detail;
  detail.precision(2);
  detail << "relative error " << error << " (at most " << allowed << ") after " << convergence.iterations
         << " iterations";
  return {{}, convergence.converged && error <= allowed, detail.str()};
}

/// The bottom row is at 1 V and the top side grounded; the upper `layer` rows have permittivity 5.
Check layered_plates(int nx, int ny, int layer, Method method) {
  Problem problem;
  problem.domain.cells = {nx, ny, 1};
  problem.sides.fill({Side::Kind::Insulating});
  problem.sides[3] = {Side::Kind::Fixed, 0};
  problem.electrodes = {{"plate", 1, {}, {}}};
  problem.dielectrics = {{"layer", 5, {}}};
  problem.regions.resize(problem.domain.cell_count());
  std::fill_n(problem.regions.begin(), nx, Region{1});
  std::fill_n(problem.regions.rbegin(), nx * layer, Region{2});
  SolverOptions options;
  options.method = method;
  return charge_is(problem, nx / (ny - 1 - layer + layer / 5.0), 1e-6, options);
}

/// A ball of radius 1 at 1 V, in a box 6 wide.
Problem ball(int dimensions, int cells) {
  Problem problem;
  const double size = 6.0 / cells;
  problem.domain = {
      dimensions, {cells, cells, dimensions == 3 ? cells : 1}, {size, size, size}, {-3, -3, -3}};
  problem.electrodes = {{"ball", 1, {}, Shape{Ball{{}, 1}}}};
  return problem;
}

Problem coax() {
  Problem problem = ball(2, 801);
  problem.electrodes.push_back({"shield", 0, {}, Shape{Ball{{}, 2.9}, true}});
  return problem;
}

Check sphere() {
  Problem problem = ball(3, 99);
  problem.sides.fill({Side::Kind::Open});
  return charge_is(problem, 4 * pi, 5e-3);
}

Check repeatable() {
  const Problem problem = coax();
  std::vector<double> potentials[2];
  for (std::vector<double>& potential : potentials) {
    Simulation simulation(problem);
    simulation.solve();
    potential.resize(problem.domain.cell_count());
    simulation.read_potential({0, problem.domain.cells[1]}, potential);
  }
  std::int64_t different = 0;
  for (std::size_t i = 0; i < potentials[0].size(); ++i)
    different += potentials[0][i] != potentials[1][i] ? 1 : 0;
  return count_is_zero(different, "cells differ");
}

}  // namespace

std::vector<Check> run_checks() {
  const std::pair<const char*, std::function<Check()>> checks[] = {
      {"copy to the device and back",
       [] { return count_is_zero(words_changed_by_round_trip(1'000'003), "of 1,000,003 words changed"); }},
      {"kernel reaches every cell",
       [] { return count_is_zero(cells_missed_by_kernel(331, 277, 229), "of 20,996,323 cells missed"); }},
      {"layered plates, multigrid", [] { return layered_plates(1001, 777, 300, Method::Multigrid); }},
      {"layered plates, SOR", [] { return layered_plates(37, 41, 15, Method::Sor); }},
      {"coaxial line", [] { return charge_is(coax(), 2 * pi / std::log(2.9), 1e-4); }},
      {"sphere in open space", sphere},
      {"same bits twice", repeatable}};
  std::vector<Check> results;
  for (const auto& [name, check] : checks) {
    try {
      results.push_back(check());
    } catch (const std::exception& error) {
      results.push_back({{}, false, error.what()});
    }
    results.back().name = name;
  }
  return results;
}

}  // namespace voltgrid::selftest
