#pragma once

#include <Kokkos_Profiling_ScopedRegion.hpp>
#include <chrono>

#include "physics/experiment.hpp"
#include "voltgrid/simulation.hpp"

namespace voltgrid {

/// Runs `work` as a region for Kokkos Tools, waits for the instance, and returns the seconds that it took.
template <class Work>
double as_region(const grid::Space& space, const char* name, const Work& work) {
  const Kokkos::Profiling::ScopedRegion region(name);
  const auto start = std::chrono::steady_clock::now();
  work();
  space.fence(name);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct Simulation::State : physics::Experiment {
  /// Checks the problem and the free memory, and times the set-up.
  static std::unique_ptr<State> make(const grid::Space& space, const Problem& problem,
                                     const SolverOptions& options);

  State(const grid::Space& space, const Problem& problem, const SolverOptions& solver_options)
      : Experiment(problem, solver_options, space), options(solver_options) {}

  /// The solution for one conductor's unit amount or, with conductor 0, for all that stays the same.
  struct Response {
    int conductor;
    const double* potential;
    double error;
  };

  template <class Work>
  double region(const char* name, const Work& work) const {
    return as_region(workspace.space, name, work);
  }

  Convergence run(const physics::Excitation& excitation, const Progress& progress, double tolerance,
                  double guess_error = -1);
  /// Returns a bound on the error of the sum.
  double superpose();
  [[nodiscard]] int conductor_of(std::size_t electrode) const;

  SolverOptions options;
  double setup_seconds = 0;
  bool has_potential = false;  ///< The last solve ended without an exception.
  std::vector<Response> responses;
  std::vector<grid::Buffer<double>> response_memory;
};

}  // namespace voltgrid
