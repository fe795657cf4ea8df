// One benchmark for each feature of the physics. Most change one thing about the blobs, so that
// solve/blobs is their yardstick.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "cases.hpp"
#include "harness.hpp"
#include "solves.hpp"

namespace voltgrid::bench {
namespace {

/// The centres of `count` sites of a lattice that fills the domain, and the least distance between two.
struct Lattice {
  std::vector<Point> sites;
  double pitch = HUGE_VAL;

  Lattice(const Domain& domain, int count) : sites(count) {
    const auto per_axis = static_cast<int>(std::ceil(std::pow(count, 1.0 / domain.dimensions)));
    for (int axis = 0, stride = 1; axis < domain.dimensions; ++axis, stride *= per_axis) {
      const double spacing = static_cast<double>(domain.cells[axis]) / per_axis;
      pitch = std::min(pitch, spacing);
      for (int site = 0; site < count; ++site) sites[site][axis] = (site / stride % per_axis + 0.5) * spacing;
    }
    if (pitch < 4)
      throw std::runtime_error("the grid is too small for " + std::to_string(count) + " conductors");
  }
};

Electrode numbered_electrode(std::size_t index) {
  return {"electrode " + std::to_string(index + 1), static_cast<double>(index * 37 % 101), {}, {}};
}

/// Blocks of metal cells in a grounded box.
Problem blocks(const Domain& domain, int count) {
  Problem problem;
  problem.domain = domain;
  problem.regions.resize(domain.cell_count());
  const Lattice lattice(domain, count);
  const auto width = static_cast<int>(lattice.pitch / 2);
  for (const Point& site : lattice.sites) {
    problem.electrodes.push_back(numbered_electrode(problem.electrodes.size()));
    const auto corner = [&](int axis) {
      return std::max<std::int64_t>(std::llround(site[axis] - width / 2.0), 0);
    };
    for (int k = 0; k < (domain.dimensions == 3 ? width : 1); ++k)
      for (int j = 0; j < width; ++j) {
        const std::int64_t row = (corner(2) + k) * domain.cells[1] + corner(1) + j;
        std::fill_n(&problem.regions[row * domain.cells[0] + corner(0)], width,
                    static_cast<Region>(problem.electrodes.size()));
      }
  }
  return problem;
}

void blocks_in_a_field(Problem& problem, bool floating) {
  problem = blocks(problem.domain, 500);
  problem.sides[1].voltage = 100;
  if (floating)
    for (Electrode& electrode : problem.electrodes) electrode.charge = 0;
}

/// Sixteen balls, each in a dielectric coat with a flat cut from it.
void shapes(Problem& problem) {
  const Lattice lattice(problem.domain, 16);
  const double radius = 0.21 * lattice.pitch;
  problem.regions.clear();
  problem.electrodes.clear();
  for (const Point& site : lattice.sites) {
    problem.electrodes.push_back(numbered_electrode(problem.electrodes.size()));
    problem.electrodes.back().shape = Shape{Ball{site, radius}};
    const Cylinder cut{
        {site[0] + 1.5 * radius, site[1], site[2]}, {site[0] + 3 * radius, site[1], site[2]}, 2 * radius};
    const Combination coat{Combination::Kind::Difference, {Shape{Ball{site, 2 * radius}}, Shape{cut}}};
    problem.dielectrics.push_back({"coat of " + problem.electrodes.back().name, 4, Shape{coat}});
  }
}

/// Enough to shift the potential by tens of volts.
void space_charge(Problem& problem) {
  const double width = problem.domain.cells[0];
  problem.charge_density.resize(problem.regions.size());
  for (std::size_t cell = 0; cell < problem.regions.size(); ++cell) {
    const auto x = static_cast<double>(cell % problem.domain.cells[0]);
    problem.charge_density[cell] = 1e4 * vacuum_permittivity / (width * width) * x / width;
  }
}

void time_plain_solve(benchmark::State& state, const Problem& problem) { time_solve(state, problem); }

/// Times setup and then `job`, which returns the iterations that it took, after one untimed solve.
template <class Job>
void time_job(benchmark::State& state, const Problem& problem, const Job& job) {
  Simulation simulation(problem);
  validated(simulation.solve());
  for ([[maybe_unused]] auto _ : state) {
    SolveTimes times;
    times.setup_seconds = seconds_of([&] { simulation.set_up(); });
    times.solve_seconds = seconds_of([&] { times.iterations = job(simulation); });
    record(state, times);
  }
  count_grid(state, problem.domain, simulation);
}

void time_capacitance(benchmark::State& state, const Problem& problem) {
  time_job(state, problem, [](Simulation& simulation) {
    std::int64_t iterations = 0;
    simulation.capacitance([&](std::size_t, const Convergence& unit) { iterations += validated(unit); });
    return iterations;
  });
}

void time_voltage_sweep(benchmark::State& state, const Problem& problem) {
  time_job(state, problem, [](Simulation& simulation) {
    const std::array<std::size_t, 1> swept{0};
    simulation.keep_responses(swept);
    std::int64_t iterations = 0;
    for (int point = 0; point < 32; ++point) {
      simulation.set_electrode(0, 10.0 * point);
      iterations += validated(simulation.solve());
    }
    return iterations;
  });
}

/// Charges, energy and the largest field, and then the whole field copied to the host in pieces.
void time_measurements(benchmark::State& state, const Problem& problem) {
  const Domain& domain = problem.domain;
  Simulation simulation(problem);
  validated(simulation.solve());
  const int layers = domain.cells[domain.dimensions - 1], piece = (layers + 15) / 16;
  const std::size_t values_per_layer = domain.cell_count() / layers * domain.dimensions;
  std::vector<double> field(piece * values_per_layer);
  const auto measure = [&] {
    if (!(simulation.measure().max_field > 0)) throw std::runtime_error("the field is nowhere above zero");
    for (int first = 0; first < layers; first += piece) {
      const int count = std::min(piece, layers - first);
      simulation.read_field({first, count}, std::span(field).first(count * values_per_layer));
    }
  };
  measure();
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(seconds_of(measure));
  count_grid(state, domain, simulation);
}

struct Feature {
  std::string name;
  void (*change_blobs)(Problem&);
  void (*time)(benchmark::State&, const Problem&) = time_plain_solve;
  int most_dimensions = 3;
};

std::vector<Feature> features() {
  return {
      {"axisymmetric", [](Problem& problem) { problem.domain.axisymmetric = true; }, time_plain_solve, 2},
      {"shapes", shapes},
      {"periodic", [](Problem& problem) { problem.sides.fill({Side::Kind::Periodic, 0}); }},
      {"open", [](Problem& problem) { problem.sides.fill({Side::Kind::Open, 0}); }},
      {"stretched", [](Problem& problem) { problem.domain.cell_size[1] = 100; }},
      {"space_charge", space_charge},
      {"fixed_500", [](Problem& problem) { blocks_in_a_field(problem, false); }},
      {"floating_500", [](Problem& problem) { blocks_in_a_field(problem, true); }},
      {"capacitance_32", [](Problem& problem) { problem = blocks(problem.domain, 32); }, time_capacitance},
      {"voltage_sweep_32", [](Problem&) {}, time_voltage_sweep},
      {"particle_step", [](Problem&) {}, time_particle_step},
      {"measure_and_field", [](Problem&) {}, time_measurements},
  };
}

std::vector<Cells> smallest_and_largest(std::vector<Cells> sizes, int dimensions) {
  std::erase_if(sizes, [&](const Cells& cells) { return std::ssize(cells) != dimensions; });
  std::ranges::sort(sizes, {}, [](const Cells& cells) { return domain_of(cells).cell_count(); });
  if (sizes.size() > 2) sizes.erase(sizes.begin() + 1, sizes.end() - 1);
  return sizes;
}

}  // namespace

void register_features(const std::vector<Cells>& sizes, std::uint64_t seed) {
  for (const Feature& feature : features())
    for (int dimensions = 2; dimensions <= feature.most_dimensions; ++dimensions)
      for (const Cells& cells : smallest_and_largest(sizes, dimensions))
        add("feature/" + feature.name + '/' + size_name(cells), [=](benchmark::State& state) {
          Problem problem = make_case("blobs", cells, seed);
          feature.change_blobs(problem);
          feature.time(state, problem);
        });
}

}  // namespace voltgrid::bench
