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

/// mpi/solve/CASE: voltgrid on ranks of one thread each. `launcher` is a shell command that starts them, such
/// as "mpirun -n 2".
void register_mpi_solves(const Cases& cases, std::uint64_t seed, const std::string& launcher);

/// What the workers of those two do.
void print_solves(const Case& input, int count);

/// peer/hypre-SETTING/solve/CASE and peer/hypre-SETTING/cold/CASE. Returns hypre's version.
std::string register_hypre(const Cases& cases, std::uint64_t seed, const std::string& launcher);

}  // namespace voltgrid::bench
