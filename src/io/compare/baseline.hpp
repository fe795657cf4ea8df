#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/compare/results.hpp"

namespace voltgrid::io::compare {

struct Regression {
  std::string name;
  Measurement before, now;
  double allowed = 0;  ///< The relative rise in time that would have passed.
};

/// One file against its baseline. The triad and the peers time the machine, not voltgrid, and are left out.
struct Verdict {
  std::filesystem::path file, baseline;
  int compared = 0;
  int without_noise = 0;  ///< Of those compared, the ones that either file ran only once.
  int not_run = 0;        ///< In the baseline only.
  std::vector<Regression> regressions;
};

/// A benchmark regresses if it fails and did not before, or if its time rises by more than the relative
/// `tolerance` plus three standard errors of the difference. Exactly one of the baselines must be of the
/// same device, and share a benchmark with the results; anything else is an InputError.
[[nodiscard]] Verdict judge(const Results& results, std::span<const Results> baselines, double tolerance);

}  // namespace voltgrid::io::compare
