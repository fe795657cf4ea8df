#pragma once

#include <vector>

#include "physics/floating.hpp"
#include "physics/space_charge.hpp"
#include "solver/solver.hpp"

namespace voltgrid::physics {

/// What drives one solve.
struct Excitation {
  std::vector<double> amounts;  ///< By conductor: volts, or coulombs if it floats.
  bool space_charge = true;
  bool electrodes_float = true;  ///< Otherwise all electrodes are terminals at given voltages.
};

/// A model and its solver, kept consistent from one excitation to the next.
class Experiment {
 public:
  /// The problem and the options must have passed check().
  Experiment(const Problem& problem, const SolverOptions& options, const grid::Space& space = {});

  void set_up();

  /// With a `guess_error` that is not negative, starts from the present solution.
  Convergence solve(const Excitation& excitation, const Progress& progress, double tolerance,
                    double guess_error = -1);

  [[nodiscard]] double* solution() const { return solver_.solution(); }
  /// Collected on first use.
  Surfaces& surfaces();
  SpaceCharge& space_charge() { return *space_charge_; }

  grid::Workspace workspace;
  Model model;
  Excitation given;  ///< By the problem.

 private:
  const solver::System& system_with_contrast();
  void attach(bool electrodes_float);
  void check_floating();

  Surfaces surfaces_;
  Floating floating_;
  solver::Solver solver_;
  std::optional<SpaceCharge> space_charge_;
  bool has_surfaces_ = false, electrodes_float_ = true;
};

/// "(x, y) m", for messages.
std::string in_words(const Point& place, int dimensions);

}  // namespace voltgrid::physics
