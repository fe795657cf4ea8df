#pragma once

#include <memory>

#include "solver/iteration.hpp"
#include "solver/system.hpp"
#include "voltgrid/solver_options.hpp"

namespace voltgrid::solver {

/// Runs the chosen method until both the residual and the error are small. The system must outlive it.
class Solver {
 public:
  /// Needs only the system's layout, spacing and contrast.
  Solver(grid::Workspace& workspace, const System& system, const SolverOptions& options);

  /// After the system's coefficients have changed.
  void set_up() { conjugate_gradients_->set_up(); }

  /// b must be that of a zero solution, eliminated unknowns included. A singular system gets the solution
  /// whose mean is zero.
  Convergence solve(const Drive& drive, const Progress& progress, double tolerance);

  [[nodiscard]] double* solution() const { return x_; }

 private:
  /// Whether a residual at the round-off floor counts as met: not if the user asked for more than the
  /// default.
  [[nodiscard]] bool floor_is_enough() const {
    return options_.tolerance >= SolverOptions::default_tolerance;
  }

  Convergence by_multigrid(double* x, const Drive& drive, double norm, const SolverOptions& options,
                           const Progress& progress);
  Convergence by_classic_method(const Drive& drive, double norm, const SolverOptions& options,
                                const Progress& progress);

  grid::Workspace& workspace_;
  const System& system_;
  SolverOptions options_;
  double* x_;
  grid::Buffer<double> reference_;
  std::unique_ptr<ConjugateGradients> conjugate_gradients_;
  std::unique_ptr<Iteration> sweeps_;
};

}  // namespace voltgrid::solver
