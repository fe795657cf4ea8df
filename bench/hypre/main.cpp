// The worker that voltgrid-bench starts under MPI to time hypre; see workers.hpp. Assembly is not timed.
#include <HYPRE_utilities.h>
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "hypre/solver.hpp"
#include "suite.hpp"

namespace voltgrid::bench::hypre {
namespace {

constexpr int max_iterations = 500;

double time_when_all_arrive() {
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime();
}

void run(const std::vector<std::string>& words) {
  if (words.size() != 6)
    throw std::runtime_error("usage: voltgrid-hypre SETTING GEOMETRY SIZE SEED TOLERANCE SOLVES");
  const auto* setting = std::ranges::find(settings, words[0], &Setting::name);
  if (setting == settings.end()) throw std::runtime_error("there is no setting named " + words[0]);
  const double tolerance = std::stod(words[4]);
  const int count = std::stoi(words[5]);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const Equations equations(make_case(words[1], parse_size(words[2]), std::stoull(words[3])), rank, ranks);

  const auto solve = [&](HYPRE_Solver pcg, HYPRE_Matrix a, HYPRE_Vector b, HYPRE_Vector x) {
    HYPRE_PCGSetTol(pcg, tolerance);
    HYPRE_PCGSetMaxIter(pcg, max_iterations);
    HYPRE_PCGSetTwoNorm(pcg, 1);
    const double start = time_when_all_arrive();
    HYPRE_PCGSetup(pcg, a, b, x);
    const double ready = time_when_all_arrive();
    HYPRE_PCGSolve(pcg, a, b, x);
    const double done = time_when_all_arrive();
    HYPRE_Int iterations = 0;
    HYPRE_PCGGetNumIterations(pcg, &iterations);
    HYPRE_ClearAllErrors();  // The residual below is the judge.
    if (rank == 0) std::printf("solved %.9g %.9g %d\n", ready - start, done - ready, iterations);
  };
  std::vector<double> solution(equations.domain().cell_count());
  if (setting->algebraic)
    solve_with_boomeramg(equations, count, solve, solution);
  else
    solve_with_pfmg(equations, *setting, count, solve, solution);

  MPI_Allreduce(MPI_IN_PLACE, solution.data(), static_cast<int>(solution.size()), MPI_DOUBLE, MPI_SUM,
                MPI_COMM_WORLD);
  if (rank == 0 && !(equations.relative_residual(solution) <= tolerance))
    throw std::runtime_error(words[0] + " did not converge on " + words[1] + '/' + words[2]);
}

}  // namespace
}  // namespace voltgrid::bench::hypre

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words == std::vector<std::string>{"--version"}) {
    std::fputs(HYPRE_RELEASE_VERSION, stdout);
    return 0;
  }
  MPI_Init(&argc, &argv);
  HYPRE_Init();
  try {
    voltgrid::bench::hypre::run(words);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "voltgrid-hypre: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  HYPRE_Finalize();
  MPI_Finalize();
}
