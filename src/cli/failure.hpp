#pragma once

#include <stdexcept>
#include <string>

#include "voltgrid/solver_options.hpp"

namespace voltgrid::cli {

/// The program's exit statuses.
enum class Status { Done = 0, Failed = 1, BadInput = 2, NotConverged = 3 };

/// An error that knows its status. An InputError is BadInput, and any other exception Failed.
class Failure : public std::runtime_error {
 public:
  Failure(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] Status status() const { return status_; }

 private:
  Status status_;
};

[[nodiscard]] Failure as_failure(const std::exception& error);

/// Whether the solve converged or did its fixed count.
[[nodiscard]] bool succeeded(const Convergence& convergence);
/// Otherwise throws a Failure with the figures reached.
void require_success(const Convergence& convergence, const SolverOptions& options, const std::string& solve);

}  // namespace voltgrid::cli
