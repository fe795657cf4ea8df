#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "grid/device.hpp"

namespace voltgrid::bench {

struct Timing {
  benchmark::TimeUnit unit = benchmark::kMillisecond;
  int iterations = 0;  ///< 0 leaves the number to Google Benchmark.
};

/// Registers a benchmark that gives its own times to State::SetIterationTime. If the body throws, as it
/// should on a wrong result, the benchmark reports that error and no rate, and the program ends with
/// status 1.
void add(const std::string& name, std::function<void(benchmark::State&)> body, const Timing& timing = {});

/// Whether the body of any benchmark has thrown.
bool any_failed();

/// Wall-clock time from an idle device to an idle device.
template <class Work>
double seconds_of(const Work& work) {
  grid::synchronize();
  const auto start = std::chrono::steady_clock::now();
  work();
  grid::synchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Sets the counters `cells` and `cells_per_second`, for work on the whole grid in every iteration.
void count_cells(benchmark::State& state, std::int64_t cells);

}  // namespace voltgrid::bench
