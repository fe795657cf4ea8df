#pragma once

#include <HYPRE_krylov.h>

#include <functional>
#include <span>

#include "hypre/equations.hpp"
#include "hypre/settings.hpp"

namespace voltgrid::bench::hypre {

/// Runs and times preconditioned conjugate gradients on the handles given, with x at zero.
using TimedSolve = std::function<void(HYPRE_Solver pcg, HYPRE_Matrix a, HYPRE_Vector b, HYPRE_Vector x)>;

// Each assembles the equations, calls `solve` `count` times with a new preconditioner, and writes the last
// solution into this rank's cells of `solution`.

void solve_with_pfmg(const Equations& equations, const Setting& setting, int count, const TimedSolve& solve,
                     std::span<double> solution);
void solve_with_boomeramg(const Equations& equations, int count, const TimedSolve& solve,
                          std::span<double> solution);

}  // namespace voltgrid::bench::hypre
