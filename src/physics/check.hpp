#pragma once

#include <string>

#include "voltgrid/problem.hpp"
#include "voltgrid/solver_options.hpp"

namespace voltgrid::physics {

// Each throws an InputError that names what is wrong.

void check(const Domain& domain);
void check(const Problem& problem);
void check(const SolverOptions& options);

/// A voltage or a charge: zero, or small and large enough for its square to be computed.
void check_amount(double value, const std::string& what);

}  // namespace voltgrid::physics
