// Prints the potential a quarter of the way from a grounded plate to one at 100 V.
#include <Kokkos_Core.hpp>
#include <array>
#include <cstdio>
#include <voltgrid/simulation.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  voltgrid::Problem problem;
  problem.domain.cells = {64, 64, 1};
  problem.sides[1].voltage = 100;
  problem.sides[2].kind = problem.sides[3].kind = voltgrid::Side::Kind::Insulating;

  voltgrid::Simulation simulation(problem);
  if (!simulation.solve().converged) return 1;
  const std::array<voltgrid::Point, 1> points{{{16, 32, 0}}};
  std::printf("%.4f V\n", simulation.probe(points)[0].potential);
}
