// Concentric spheres of radius 1 mm and 4 mm, on any number of MPI ranks. The closed forms give 0.1484 pF,
// and a third of a volt at 2 mm.
#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <vector>
#include <voltgrid/simulation.hpp>

namespace {

bool solve() {
  voltgrid::Problem problem;
  problem.domain = {3, {84, 84, 84}, {1e-4, 1e-4, 1e-4}, {-4.2e-3, -4.2e-3, -4.2e-3}};
  problem.electrodes = {{"inner", 1, {}, voltgrid::Shape{voltgrid::Ball{{}, 1e-3}}},
                        {"outer", 0, {}, voltgrid::Shape{voltgrid::Ball{{}, 4e-3}, true}}};

  problem.ranks = voltgrid::Ranks(MPI_Comm_c2f(MPI_COMM_WORLD));
  voltgrid::Simulation simulation(problem);
  if (!simulation.solve().converged) return false;
  const voltgrid::Block block = problem.block();
  std::vector<double> potential(block.cell_count());
  simulation.read_potential(layers_of(block, 3), potential);

  const double charge = simulation.measure().electrodes[0].charge.value_or(0);
  const double halfway = simulation.probe(std::vector<voltgrid::Point>{{2e-3, 0, 0}})[0].potential;
  if (problem.ranks.rank() == 0) std::printf("%.4f pF, %.3f V\n", charge * 1e12, halfway);
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  Kokkos::initialize(argc, argv);
  const bool solved = solve();
  Kokkos::finalize();
  MPI_Finalize();
  return solved ? 0 : 1;
}
