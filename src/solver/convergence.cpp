#include "solver/convergence.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace voltgrid::solver {

double error_after(const std::vector<Iteration::State>& history) {
  const std::size_t steps = history.size() - 1;
  const auto ratio = [](double now, double before) { return before > 0 ? now / before : 0; };
  double rate = steps < 2 ? 0.5 : ratio(history[steps].residual, history[steps - 1].residual);
  if (steps >= 2) {
    // CG's steps are uneven, so the rate is the worst of the means over the last few.
    for (std::size_t span = 1; span <= std::min<std::size_t>(steps - 1, 4); ++span)
      rate = std::max(rate, std::pow(ratio(history[steps].change, history[steps - span].change),
                                     1.0 / static_cast<double>(span)));
  }
  rate = std::min(rate, 0.95);
  const double change =
      steps < 2 ? history[steps].change : std::max(history[steps].change, rate * history[steps - 1].change);
  return 2 * change * rate / (1 - rate);
}

Judge::Judge(const Drive& drive, double norm, double tolerance, bool floor_is_enough,
             std::function<Survey()> survey)
    : drive_(drive),
      norm_(norm),
      tolerance_(tolerance),
      floor_is_enough_(floor_is_enough),
      survey_(std::move(survey)) {}

const Survey& Judge::surveyed() {
  if (!surveyed_) surveyed_ = survey_();
  return *surveyed_;
}

bool Judge::residual_is_met(double residual) {
  surveyed_.reset();
  const bool slow = residual > 0.6 * std::exchange(residual_, residual);
  at_floor_ = residual == 0 || (slow && residual <= surveyed().round_off);
  return residual <= tolerance_ * norm_ || (at_floor_ && floor_is_enough_);
}

bool Judge::error_is_met(double error) {
  const double share = 100 * tolerance_;
  if (error <= share * std::max(drive_.high - drive_.low, 0.0)) return true;
  double low = surveyed().low, high = surveyed().high;
  if (low > high) return true;  // There are no unknowns.
  if (drive_.low <= drive_.high) {
    low = std::min(low, drive_.low);
    high = std::max(high, drive_.high);
  }
  // A solution that is constant but for round-off has no range to compare with.
  const double last_digits = 64 * std::numeric_limits<double>::epsilon() * std::max(high, -low);
  return error <= share * (high - low) || (high - low <= last_digits && error <= 64 * last_digits);
}

bool Judge::has_stalled(double progress) {
  checks_since_best_ = progress < 0.9 * best_progress_ ? 0 : checks_since_best_ + 1;
  if (checks_since_best_ == 0) best_progress_ = progress;
  return at_floor_ && checks_since_best_ >= 3;
}

}  // namespace voltgrid::solver
