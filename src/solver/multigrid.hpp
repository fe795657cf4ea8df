#pragma once

#include <memory>

#include "solver/hierarchy.hpp"
#include "voltgrid/solver_options.hpp"

namespace voltgrid::solver {

/// One multigrid cycle as a symmetric, positive definite preconditioner.
template <int D, class Real>
class Multigrid {
 public:
  Multigrid(grid::Workspace& workspace, const System& system, const SolverOptions& options);
  Multigrid(const Multigrid&) = delete;
  Multigrid& operator=(const Multigrid&) = delete;
  Multigrid(Multigrid&&) = delete;
  Multigrid& operator=(Multigrid&&) = delete;
  ~Multigrid();

  void set_up(const System& system);

  /// Turns the finest level's rhs into a correction, in one of that level's arrays, with its ghosts filled.
  /// A `strong` cycle solves the small levels almost exactly, which high contrast needs.
  Real* cycle(bool strong);

  [[nodiscard]] const std::vector<Level<Real>>& levels() const { return hierarchy_.levels; }

 private:
  struct Recording;

  grid::Workspace& workspace_;
  SolverOptions options_;
  Hierarchy<D, Real> hierarchy_;
  std::unique_ptr<Recording> plain_, strong_;
};

}  // namespace voltgrid::solver
