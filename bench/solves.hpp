#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>

#include "cases.hpp"
#include "voltgrid/simulation.hpp"

namespace voltgrid::bench {

/// One setup and one solve, by voltgrid or by a peer.
struct SolveTimes {
  double setup_seconds = 0;
  double solve_seconds = 0;
  std::int64_t iterations = 0;
};

/// Returns the iterations taken. Throws unless the solve converged, or did the number asked for.
std::int64_t validated(const Convergence& convergence);

/// Takes these as the times of the current iteration, and adds them to the counters.
void record(benchmark::State& state, const SolveTimes& times);

/// Sets the counters of count_cells() and `bytes_per_cell`.
void count_grid(benchmark::State& state, const Domain& domain, const Simulation& simulation);

/// Times setup and solve from zero, after one untimed solve.
void time_solve(benchmark::State& state, const Problem& problem, const SolverOptions& options = {});

/// Times new space charge, a solve from the last potential and the field, all on the device.
void time_particle_step(benchmark::State& state, const Problem& problem);

}  // namespace voltgrid::bench
