#pragma once

#include <cstdint>
#include <memory>

#include "solver/system.hpp"
#include "voltgrid/solver_options.hpp"

namespace voltgrid::solver {

/// A method that improves a solution step by step. The system must outlive it.
class Iteration {
 public:
  struct State {
    double residual = 0;  ///< The norm of the true residual.
    double change = 0;    ///< A bound on the last step in any cell, for the methods that know one.
  };

  Iteration() = default;
  Iteration(const Iteration&) = delete;
  Iteration& operator=(const Iteration&) = delete;
  Iteration(Iteration&&) = delete;
  Iteration& operator=(Iteration&&) = delete;
  virtual ~Iteration() = default;

  /// Starts on x, whose residual is roughly of size `scale`.
  virtual State begin(double* x, const double* sources, double scale) = 0;
  /// Leaves x settled.
  virtual State advance(std::int64_t steps) = 0;
};

/// Flexible conjugate gradients on the true residual.
class ConjugateGradients : public Iteration {
 public:
  /// After the system's coefficients have changed.
  virtual void set_up() = 0;
  /// By multigrid, or not at all.
  bool preconditioned = true;
};

std::unique_ptr<ConjugateGradients> make_conjugate_gradients(grid::Workspace& workspace, const System& system,
                                                             const SolverOptions& options, bool in_double);

/// Jacobi, Gauss-Seidel or SOR.
std::unique_ptr<Iteration> make_sweeps(grid::Workspace& workspace, const System& system, Method method);

}  // namespace voltgrid::solver
