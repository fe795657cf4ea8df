// A particle-in-cell loop: cold electrons oscillate against fixed ions in a periodic box. It prints the
// period of the oscillation, which theory puts at one plasma period.
#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <voltgrid/device_simulation.hpp>

namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Array = Kokkos::View<double*>;

constexpr int nx = 128, ny = 16, cells = nx * ny;  // One particle for each cell.
constexpr double cell_size = 1e-4;                 // m
constexpr double ion_density = 1e-4;               // C/m³
constexpr double charge_per_mass = -1.75882e11;    // C/kg
constexpr double two_pi = 2 * std::numbers::pi;

/// The two cells that a particle at x, in cells, shares its charge between.
struct Cloud {
  int left, right;
  double right_share;

  KOKKOS_FUNCTION Cloud(int particle, double x) {
    const int row = particle / nx * nx, column = static_cast<int>(Kokkos::floor(x - 0.5));
    left = row + (column + nx) % nx;
    right = row + (column + 1) % nx;
    right_share = x - 0.5 - column;
  }
};

/// The particles move along x only.
struct Electrons {
  Space space;
  Array x{"x", cells}, velocity{"velocity", cells};

  void displace() const {
    Kokkos::parallel_for(
        "displace", Kokkos::RangePolicy(space, 0, cells),
        KOKKOS_CLASS_LAMBDA(int i) { x(i) = i % nx + 0.1 * Kokkos::sin(two_pi * (i % nx) / nx); });
  }

  void deposit(const Array& density) const {
    Kokkos::deep_copy(space, density, double{ion_density});
    Kokkos::parallel_for(
        "deposit", Kokkos::RangePolicy(space, 0, cells), KOKKOS_CLASS_LAMBDA(int i) {
          const Cloud cloud(i, x(i));
          Kokkos::atomic_add(&density(cloud.left), -ion_density * (1 - cloud.right_share));
          Kokkos::atomic_add(&density(cloud.right), -ion_density * cloud.right_share);
        });
  }

  /// Changes the velocities over the time `kick` and the places over `drift`. Returns the wave's amplitude.
  double push(const Array& field, double kick, double drift) const {
    double amplitude = 0;
    Kokkos::parallel_reduce(
        "push", Kokkos::RangePolicy(space, 0, cells),
        KOKKOS_CLASS_LAMBDA(int i, double& sum) {
          const Cloud cloud(i, x(i));
          const double e =
              field(2 * cloud.left) * (1 - cloud.right_share) + field(2 * cloud.right) * cloud.right_share;
          velocity(i) += charge_per_mass * e * kick;
          x(i) += velocity(i) * drift / cell_size;
          sum += (x(i) - i % nx) * Kokkos::sin(two_pi * (i % nx) / nx);
        },
        amplitude);
    return amplitude;
  }
};

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Space space;

  voltgrid::Problem problem;
  problem.domain.cells = {nx, ny, 1};
  problem.domain.cell_size.fill(cell_size);
  problem.sides.fill({voltgrid::Side::Kind::Periodic});
  voltgrid::DeviceSimulation simulation(space, problem);

  const Array density("density", cells), field("field", 2 * cells);
  const Electrons electrons{space};
  electrons.displace();

  constexpr int steps_per_period = 100;
  const double dt =
      two_pi / std::sqrt(-charge_per_mass * ion_density / voltgrid::vacuum_permittivity) / steps_per_period;
  double last = 0;
  for (int step = 0; step < steps_per_period; ++step) {
    electrons.deposit(density);
    simulation.set_charge_density(density);
    if (!simulation.solve_from_latest().converged) return 1;
    simulation.copy_field_to(field);
    const double amplitude = electrons.push(field, step == 0 ? dt / 2 : dt, dt);

    if (last < 0 && amplitude >= 0) {  // Three quarters of a period have passed.
      std::printf("period: %.3f plasma periods\n",
                  (step + last / (last - amplitude)) / steps_per_period / 0.75);
      return 0;
    }
    last = amplitude;
  }
  return 1;
}
