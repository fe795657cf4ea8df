#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cases.hpp"

// Benchmarks that need a process of their own. A worker solves one case of the suite several times, and
// prints a line for each: "solved SETUP_SECONDS SOLVE_SECONDS ITERATIONS". It fails if a solve does not
// converge.
namespace voltgrid::bench {

/// cold/CASE: the first solve of a fresh process. `arguments` are those that this process was given for the
/// choice of hardware.
void register_cold_solves(const Cases& cases, std::uint64_t seed, const std::vector<std::string>& arguments);

/// What the worker of register_cold_solves() does.
void print_first_solve(const Case& input);

/// peer/hypre-SETTING/solve/CASE and peer/hypre-SETTING/cold/CASE. `launcher` is a shell command that starts
/// the ranks, such as "mpirun -n 2". Returns hypre's version.
std::string register_hypre(const Cases& cases, std::uint64_t seed, const std::string& launcher);

}  // namespace voltgrid::bench
