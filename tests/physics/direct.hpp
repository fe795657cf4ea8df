#pragma once

#include <vector>

#include "voltgrid/problem.hpp"

namespace voltgrid::testing {

struct DirectSolution {
  std::vector<double> potential, charges;
  double energy = 0;
};

/// By dense elimination, sharing no code with the library. For small problems with a fixed potential, and
/// with no shapes or open sides.
DirectSolution solve_directly(const Problem& problem);

}  // namespace voltgrid::testing
