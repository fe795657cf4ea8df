#include "voltgrid/device_simulation.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <string_view>

#include "physics/solved.hpp"
#include "suite.hpp"

namespace voltgrid::testing {
namespace {

using Space = DeviceSimulation::Space;
using Array = Kokkos::View<double*, Space::memory_space>;

Array on_device(const Values& values) {
  const Array array("values", values.size());
  Kokkos::deep_copy(array, Kokkos::View<const double*, Kokkos::HostSpace>(values.data(), values.size()));
  return array;
}

Values on_host(const Array& array) {
  const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, array);
  return {mirror.data(), mirror.data() + mirror.size()};
}

Values cloud(const Domain& domain, double phase) {
  Values density(domain.cell_count());
  for (std::size_t i = 0; i < density.size(); ++i)
    density[i] =
        0.1 * vacuum_permittivity * std::sin(phase + 0.05 * static_cast<double>(i % domain.cells[0]));
  return density;
}

TEST_CASE("charge and voltages given on the device give what a new simulation does, in fewer iterations") {
  Problem problem = bench::make_case("blobs", GENERATE(bench::Cells{203, 150}, bench::Cells{41, 30, 27}));
  const Domain& domain = problem.domain;
  DeviceSimulation simulation(Kokkos::Experimental::partition_space(Space{}, 1)[0], problem);
  const Array potential("potential", domain.cell_count()),
      field("field", domain.cell_count() * domain.dimensions);

  for (int step = 0; step < 3; ++step) {
    problem.charge_density = cloud(domain, 1e-4 * step);
    problem.electrodes[0].voltage += 1e-3;
    simulation.set_charge_density(on_device(problem.charge_density));
    simulation.set_electrode(0, problem.electrodes[0].voltage);
    const Convergence convergence = simulation.solve_from_latest();
    simulation.copy_potential_to(potential);
    simulation.copy_field_to(field);

    Solved fresh(problem);
    Values fresh_field(field.size());
    fresh.simulation.read_field({0, domain.cells[domain.dimensions - 1]}, fresh_field);
    CHECK(convergence.converged);
    CHECK(convergence.iterations <= fresh.convergence.iterations - (step == 0 ? 0 : 2));
    CHECK(largest_difference(on_host(potential), fresh.potential) < 1e-6 * range_of(fresh.potential));
    CHECK(largest_difference(on_host(field), fresh_field) < 1e-6 * range_of(fresh.potential));
  }
}

TEST_CASE("arrays of the wrong size and densities that are not numbers are refused") {
  const Problem problem = bench::make_case("blobs", {40, 30});
  DeviceSimulation simulation({}, problem);
  CHECK_THROWS_AS(simulation.set_charge_density(Array("short", 1199)), InputError);
  CHECK_THROWS_AS(simulation.copy_field_to(Array("one component", 1200)), InputError);
  CHECK_THROWS_AS(simulation.set_charge_density(on_device(Values(1200, std::nan("")))), InputError);
  REQUIRE(simulation.solve_from_latest().converged);
  CHECK(potential_of(simulation, problem.domain) == Solved(problem).potential);
}

TEST_CASE("after the first step nothing is allocated, and Kokkos Tools see every kernel by a label") {
  const Problem problem = bench::make_case("blobs", {203, 150});
  const Array density = on_device(cloud(problem.domain, 0)), other = on_device(cloud(problem.domain, 1));
  const Array field("field", 2 * density.size());

  static int allocations = 0, kernels = 0, unlabelled = 0;
  namespace tools = Kokkos::Tools::Experimental;
  const auto note_kernel = [](const char* label, std::uint32_t, std::uint64_t*) {
    const std::string_view name = label;
    ++(name.starts_with("voltgrid::") || name.starts_with("Kokkos::") ? kernels : unlabelled);
  };
  tools::set_begin_parallel_for_callback(note_kernel);
  tools::set_begin_parallel_reduce_callback(note_kernel);
  tools::set_allocate_data_callback([](Kokkos_Profiling_SpaceHandle, const char*, const void*,
                                       std::uint64_t bytes) { allocations += bytes > 0 ? 1 : 0; });

  DeviceSimulation simulation({}, problem);
  for (const Array& charge : {density, other}) {
    allocations = 0;
    simulation.set_charge_density(charge);
    simulation.solve_from_latest();
    simulation.copy_field_to(field);
  }
  tools::set_callbacks({});
  CHECK(allocations == 0);
  CHECK(kernels > 50);
  CHECK(unlabelled == 0);
}

}  // namespace
}  // namespace voltgrid::testing
