// When to stop. Nothing here touches the device.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "solver/equations.hpp"
#include "solver/iteration.hpp"

namespace voltgrid::solver {

/// The largest error after a step of preconditioned CG: the sum of the steps still to come, if they shrink no
/// faster than the recent ones did, with a margin.
double error_after(const std::vector<Iteration::State>& history);

/// Applies the convergence test, and notices when no progress is being made.
class Judge {
 public:
  /// `norm` is the residual of a zero solution. `survey` looks at the current one; it costs a pass over the
  /// grid, so it is called only when the verdict could depend on it.
  Judge(const Drive& drive, double norm, double tolerance, bool floor_is_enough,
        std::function<Survey()> survey);

  /// Notes the residual after some iterations, and returns whether it is small enough.
  bool residual_is_met(double residual);
  /// For the solution whose residual was noted last.
  bool error_is_met(double error);
  /// The residual is at the round-off floor and `progress`, a measure of the error, has stopped falling.
  bool has_stalled(double progress);

 private:
  const Survey& surveyed();

  Drive drive_;
  double norm_, tolerance_;
  bool floor_is_enough_;
  std::function<Survey()> survey_;
  std::optional<Survey> surveyed_;
  double residual_ = std::numeric_limits<double>::infinity();
  double best_progress_ = std::numeric_limits<double>::infinity();
  int checks_since_best_ = 0;
  bool at_floor_ = false;
};

}  // namespace voltgrid::solver
