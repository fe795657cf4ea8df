#include "cli/failure.hpp"

#include <fmt/format.h>

#include <new>

#include "voltgrid/error.hpp"

namespace voltgrid::cli {

Failure as_failure(const std::exception& error) {
  if (const auto* failure = dynamic_cast<const Failure*>(&error)) return *failure;
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
    return {Status::Failed, "not enough memory: an allocation failed on the host"};
  return {dynamic_cast<const InputError*>(&error) != nullptr ? Status::BadInput : Status::Failed,
          error.what()};
}

bool succeeded(const Convergence& convergence) {
  return convergence.ending == Convergence::Ending::Converged ||
         convergence.ending == Convergence::Ending::Counted;
}

void require_success(const Convergence& convergence, const SolverOptions& options, const std::string& solve) {
  if (succeeded(convergence)) return;
  const bool stalled = convergence.ending == Convergence::Ending::Stalled;
  throw Failure(
      Status::NotConverged,
      fmt::format("{} did not converge: it {} {} iterations, at a relative residual of {:.2g} and an "
                  "error of about {:.2g} V (the tolerance is {:g}). Raise {}.",
                  solve, stalled ? "stalled after" : "reached the limit of", convergence.iterations,
                  convergence.relative_residual, convergence.error_estimate, options.tolerance,
                  stalled ? "solver.tolerance" : "solver.max_iterations"));
}

}  // namespace voltgrid::cli
