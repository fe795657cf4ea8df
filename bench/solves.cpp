#include "solves.hpp"

#include <fmt/format.h>

#include <optional>
#include <stdexcept>

#include "harness.hpp"

namespace voltgrid::bench {
namespace {

void time_setup(benchmark::State& state, const Case& input) {
  Simulation simulation(input.problem(), input.options);
  simulation.set_up();
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(seconds_of([&] { simulation.set_up(); }));
  validated(simulation.solve());
  count_grid(state, input.problem().domain, simulation);
}

}  // namespace

std::int64_t validated(const Convergence& convergence) {
  if (!convergence.converged && convergence.ending != Convergence::Ending::Counted)
    throw std::runtime_error(fmt::format("not converged: the relative residual is {:.1e} after {} iterations",
                                         convergence.relative_residual, convergence.iterations));
  return convergence.iterations;
}

void record(benchmark::State& state, const SolveTimes& times) {
  state.SetIterationTime(times.setup_seconds + times.solve_seconds);
  const auto average = [&](const char* name, double value) {
    benchmark::Counter& counter = state.counters[name];
    counter = {counter.value + value, benchmark::Counter::kAvgIterations};
  };
  average("setup_seconds", times.setup_seconds);
  average("solve_seconds", times.solve_seconds);
  average("solver_iterations", static_cast<double>(times.iterations));
  average("iterations_per_second", static_cast<double>(times.iterations) / times.solve_seconds);
}

void count_grid(benchmark::State& state, const Domain& domain, const Simulation& simulation) {
  count_cells(state, domain.cell_count());
  state.counters["bytes_per_cell"] =
      static_cast<double>(simulation.memory_bytes()) / static_cast<double>(domain.cell_count());
}

void time_solve(benchmark::State& state, const Problem& problem, const SolverOptions& options) {
  std::optional<Simulation> simulation;
  const double construct_seconds = seconds_of([&] { simulation.emplace(problem, options); });
  const std::int64_t first_iterations = validated(simulation->solve());
  for ([[maybe_unused]] auto _ : state) {
    SolveTimes times;
    times.setup_seconds = seconds_of([&] { simulation->set_up(); });
    times.solve_seconds = seconds_of([&] { times.iterations = validated(simulation->solve()); });
    // A solve that started from the last one's answer would look fast.
    if (times.iterations != first_iterations)
      throw std::runtime_error(
          fmt::format("the same solve took {} iterations and then {}", first_iterations, times.iterations));
    record(state, times);
  }
  state.counters["construct_seconds"] = construct_seconds;
  count_grid(state, problem.domain, *simulation);
}

void register_solves(const Cases& cases) {
  for (const Case& input : cases)
    add("setup/" + input.name, [input](benchmark::State& state) { time_setup(state, input); });
  for (const Case& input : cases)
    add("solve/" + input.name,
        [input](benchmark::State& state) { time_solve(state, input.problem(), input.options); });
}

}  // namespace voltgrid::bench
