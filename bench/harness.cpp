#include "harness.hpp"

#include <exception>
#include <utility>

namespace voltgrid::bench {
namespace {
bool failed = false;
}

void add(const std::string& name, std::function<void(benchmark::State&)> body, const Timing& timing) {
  auto* entry = benchmark::RegisterBenchmark(name.c_str(), [run = std::move(body)](benchmark::State& state) {
    try {
      run(state);
    } catch (const std::exception& error) {
      failed = true;
      state.counters.clear();
      state.SkipWithError(error.what());
    }
  });
  entry->UseManualTime()->Unit(timing.unit);
  if (timing.iterations > 0) entry->Iterations(timing.iterations);
}

bool any_failed() { return failed; }

void count_cells(benchmark::State& state, std::int64_t cells) {
  const auto count = static_cast<double>(cells);
  state.counters["cells"] = count;
  state.counters["cells_per_second"] =
      benchmark::Counter(count, benchmark::Counter::kIsIterationInvariantRate);
}

}  // namespace voltgrid::bench
