#include "solver/solver.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "solver/convergence.hpp"
#include "solver/equations.hpp"

namespace voltgrid::solver {
namespace {

using Ending = Convergence::Ending;

/// The condition number, roughly: the contrast times the square of the domain's length in its shortest steps.
double condition_of(const System& system) {
  const Layout& layout = system.layout();
  double longest = 0, shortest = system.spacing[0];
  for (int axis = 0; axis < layout.dimensions; ++axis) {
    longest = std::max(longest, layout.cells[axis] * system.spacing[axis]);
    shortest = std::min(shortest, system.spacing[axis]);
  }
  return system.contrast * std::pow(longest / shortest, 2);
}

/// Rounding a correction to single precision adds noise whose energy is its own times the condition number
/// times 2^-48.
bool needs_double(const System& system, const SolverOptions& options) {
  if (options.method == Method::Cg) return true;
  if (options.precision != Precision::Auto) return options.precision == Precision::Double;
  return condition_of(system) > 2e13;
}

std::int64_t default_limit(const System& system, Method method) {
  const double condition = condition_of(system);
  const double limit = method == Method::Multigrid                     ? 1000
                       : method == Method::Sor || method == Method::Cg ? 1000 + 100 * std::sqrt(condition)
                                                                       : 10000 + 200 * condition;
  return static_cast<std::int64_t>(std::min(limit, 1e15));
}

void record(Convergence& result, double residual, double norm, const Progress& progress) {
  if (!std::isfinite(residual))
    throw std::runtime_error(
        "the solver broke down: the problem's numbers exceed the range of its precision");
  result.relative_residual = norm > 0 ? residual / norm : 0;
  result.residual_history.push_back(result.relative_residual);
  result.history_iterations.push_back(result.iterations);
  if (progress) progress(result.iterations, result.relative_residual);
}

/// Sets the ending and returns true if the solve is over.
bool is_over(Convergence& result, const SolverOptions& options, bool stalled) {
  if (options.iterations) {
    result.ending = Ending::Counted;
    return result.iterations >= *options.iterations;
  }
  result.ending = result.converged ? Ending::Converged : stalled ? Ending::Stalled : Ending::IterationLimit;
  return result.converged || stalled || result.iterations >= *options.max_iterations;
}

}  // namespace

Solver::Solver(grid::Workspace& workspace, const System& system, const SolverOptions& options)
    : workspace_(workspace),
      system_(system),
      options_(options),
      x_(workspace.take<double>(system.layout().size())),
      conjugate_gradients_(
          make_conjugate_gradients(workspace, system, options, needs_double(system, options))) {
  if (!options_.max_iterations) options_.max_iterations = default_limit(system, options.method);
  if (options.method != Method::Multigrid && options.method != Method::Cg)
    sweeps_ = make_sweeps(workspace, system, options.method);
}

Convergence Solver::solve(const Drive& given, const Progress& progress, double tolerance) {
  SolverOptions options = options_;
  options.tolerance = tolerance;
  Drive drive = given;
  if (options.iterations) drive = {drive.sources, drive.outside_norm, 0, false, -1, drive.low, drive.high};
  if (drive.exact) drive.guess_error = -1;

  const grid::Space& space = workspace_.space;
  const double norm =
      std::hypot(start_from(space, system_, drive.sources, drive.guess_error < 0 ? x_ : nullptr, drive.start),
                 drive.outside_norm);

  Convergence result;
  if (drive.exact) {
    conjugate_gradients_->preconditioned = true;
    record(result, conjugate_gradients_->begin(x_, drive.sources, norm).residual, norm, progress);
    result.converged = true;
  } else if (options.method == Method::Multigrid && options.iterations != 0) {
    result = by_multigrid(x_, drive, norm, options, progress);
  } else {
    result = by_classic_method(drive, norm, options, progress);
  }

  if (system_.singular) {
    combine(space, system_.layout(), x_, 1, nullptr, 0, -survey(space, system_, x_).mean);
    settle(space, system_, x_);
  }
  return result;
}

Convergence Solver::by_multigrid(double* x, const Drive& drive, double norm, const SolverOptions& options,
                                 const Progress& progress) {
  // Beyond the floor, the only sign of a stall is that neither residual nor steps get smaller for this long.
  constexpr std::size_t patience = 100;
  Judge judge(drive, norm, options.tolerance, floor_is_enough(),
              [&] { return survey(workspace_.space, system_, x); });
  conjugate_gradients_->preconditioned = true;
  std::vector<Iteration::State> history{conjugate_gradients_->begin(x, drive.sources, norm)};
  Convergence result;
  for (;; ++result.iterations) {
    const Iteration::State now = history.back();
    record(result, now.residual, norm, progress);
    const bool error_is_known = result.iterations > 0 || drive.guess_error >= 0 || now.residual == 0;
    result.error_estimate = now.residual == 0       ? 0
                            : result.iterations > 0 ? error_after(history)
                                                    : std::max(drive.guess_error, 0.0);
    result.converged =
        judge.residual_is_met(now.residual) && error_is_known && judge.error_is_met(result.error_estimate);

    bool stalled = result.iterations > 0 && judge.has_stalled(now.change);
    if (history.size() > patience) {
      const Iteration::State then = history[history.size() - patience];
      stalled = stalled || (now.residual >= then.residual && now.change >= then.change);
    }
    if ((error_is_known || options.iterations) && is_over(result, options, stalled)) return result;
    history.push_back(conjugate_gradients_->advance(1));
  }
}

/// These methods creep, so neither their residual nor their steps say how far they are from the answer.
/// Multigrid finds that first.
Convergence Solver::by_classic_method(const Drive& drive, double norm, const SolverOptions& options,
                                      const Progress& progress) {
  const grid::Space& space = workspace_.space;
  double* answer = workspace_.reserve(reference_, system_.layout().size());
  combine(space, system_.layout(), answer, 0, x_, 1);
  SolverOptions precise;
  precise.tolerance = std::min(options.tolerance, SolverOptions::default_tolerance) / 100;
  precise.max_iterations = default_limit(system_, Method::Multigrid);
  const double uncertainty = by_multigrid(answer, drive, norm, precise, {}).error_estimate;

  conjugate_gradients_->preconditioned = false;
  Iteration& iteration = sweeps_ ? *sweeps_ : *conjugate_gradients_;
  Judge judge(drive, norm, options.tolerance, floor_is_enough(), [&] { return survey(space, system_, x_); });
  const std::int64_t last = options.iterations.value_or(*options.max_iterations);
  Convergence result;
  for (double residual = iteration.begin(x_, drive.sources, norm).residual;;) {
    record(result, residual, norm, progress);
    const Survey error = survey(space, system_, x_, answer);
    const double offset = system_.singular ? error.mean : 0;
    result.error_estimate = uncertainty + std::max({error.high - offset, offset - error.low, 0.0});
    result.converged = judge.residual_is_met(residual) && judge.error_is_met(result.error_estimate);
    if (is_over(result, options, judge.has_stalled(result.error_estimate))) return result;

    // A check costs about three sweeps. Checking ever more rarely overshoots by at most a twentieth.
    const std::int64_t steps =
        std::min(std::clamp<std::int64_t>(result.iterations / 40 * 2, 20, 2000), last - result.iterations);
    residual = iteration.advance(steps).residual;
    result.iterations += steps;
  }
}

}  // namespace voltgrid::solver
