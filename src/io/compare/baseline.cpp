#include "io/compare/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/compare/comparison.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io::compare {
namespace {

const Results& baseline_for(const Results& results, std::span<const Results> baselines) {
  const auto count = std::ranges::count(baselines, results.device, &Results::device);
  if (count == 1) return *std::ranges::find(baselines, results.device, &Results::device);
  std::string given;
  for (const Results& other : baselines)
    given += fmt::format("\n  {}: {}", other.file.string(), other.device);
  throw InputError(fmt::format("{} needs one baseline from the same device ({}), and has {} among:{}",
                               results.file.string(), results.device, count, given));
}

bool times_voltgrid(const std::string& name) {
  return !name.starts_with("triad/") && !name.starts_with("peer/");
}

}  // namespace

Verdict judge(const Results& results, std::span<const Results> baselines, double tolerance) {
  const Results& baseline = baseline_for(results, baselines);
  require_same_seed(results, baseline);
  Verdict verdict;
  verdict.file = results.file;
  verdict.baseline = baseline.file;
  for (const std::string& name : baseline.names) {
    const Measurement &before = *baseline.find(name), *now = results.find(name);
    if (!times_voltgrid(name) || before.error) continue;
    if (now == nullptr) {
      ++verdict.not_run;
      continue;
    }
    ++verdict.compared;
    if (!now->error && !(before.noise && now->noise)) ++verdict.without_noise;
    const double allowed = tolerance + 3 * std::hypot(before.noise.value_or(0), now->noise.value_or(0));
    if (now->error || now->seconds > before.seconds * (1 + allowed))
      verdict.regressions.push_back({name, before, *now, allowed});
  }
  if (verdict.compared == 0)
    throw InputError(fmt::format("{} and its baseline {} have none of voltgrid's benchmarks in common",
                                 results.file.string(), baseline.file.string()));
  return verdict;
}

}  // namespace voltgrid::io::compare
