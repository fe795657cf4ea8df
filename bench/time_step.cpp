// What a particle-in-cell code pays in every step: new charge in, a solve from the last potential, the field
// out.
#include <cmath>
#include <voltgrid/device_simulation.hpp>

#include "harness.hpp"
#include "solves.hpp"

namespace voltgrid::bench {
namespace {

using Array = Kokkos::View<double*>;

/// A wave that is strong enough to shift the potential by volts.
void deposit_wave(const Array& density, int width, double phase) {
  const double amplitude = 1e4 * vacuum_permittivity / width / width;
  Kokkos::parallel_for(
      "voltgrid::bench::deposit", Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>(0, density.size()),
      KOKKOS_LAMBDA(std::int64_t i) {
        density(i) = amplitude * Kokkos::sin(phase + 20.0 * static_cast<double>(i % width) / width);
      });
}

}  // namespace

void time_particle_step(benchmark::State& state, const Problem& problem) {
  const Domain& domain = problem.domain;
  DeviceSimulation simulation({}, problem);
  const Array density("density", domain.cell_count()),
      field("field", domain.cell_count() * domain.dimensions);
  double phase = 0;
  const auto step = [&] {
    deposit_wave(density, domain.cells[0], phase += 0.01);
    SolveTimes times;
    times.solve_seconds = seconds_of([&] {
      simulation.set_charge_density(density);
      times.iterations = validated(simulation.solve_from_latest());
      simulation.copy_field_to(field);
    });
    return times;
  };
  step();
  for ([[maybe_unused]] auto _ : state) record(state, step());
  count_grid(state, domain, simulation);
}

}  // namespace voltgrid::bench
