#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace voltgrid {

enum class Method { Multigrid, Jacobi, GaussSeidel, Sor, Cg };

/// Auto is a V-cycle that strengthens its small levels when convergence is slow.
enum class Cycle { Auto, V, W };

/// Of the multigrid cycle; the solution and its residual are always double. Auto is mixed unless the
/// permittivities differ by more than single precision can carry.
enum class Precision { Auto, Mixed, Double };

struct SolverOptions {
  static constexpr double default_tolerance = 1e-8;
  static constexpr int max_smoother_degree = 8;

  Method method = Method::Multigrid;
  double tolerance = default_tolerance;
  /// By default, a limit that suits the method and the size.
  std::optional<std::int64_t> max_iterations = std::nullopt;
  /// Exactly this many from zero, with no convergence test.
  std::optional<std::int64_t> iterations = std::nullopt;
  Cycle cycle = Cycle::Auto;
  int smoother_degree = 2;
  Precision precision = Precision::Auto;
};

/// How a solve ended.
struct Convergence {
  enum class Ending {
    Converged,
    Counted,  ///< SolverOptions::iterations were done.
    IterationLimit,
    Stalled
  };
  Ending ending = Ending::Converged;
  bool converged = false;  ///< The residual and the error meet the tolerance; may hold for Counted too.
  std::int64_t iterations = 0;
  double relative_residual = 0;
  double error_estimate = 0;  ///< The largest in any cell, in volts.
  /// The relative residual at the start and at every check, and the iterations done at each.
  std::vector<double> residual_history;
  std::vector<std::int64_t> history_iterations;
};

/// Called at every check of the residual. It may throw to abandon the solve.
using Progress = std::function<void(std::int64_t iteration, double relative_residual)>;

}  // namespace voltgrid
