#include "workers.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "grid/messages.hpp"
#include "grid/world.hpp"
#include "harness.hpp"
#include "hypre/settings.hpp"
#include "solves.hpp"

namespace voltgrid::bench {
namespace {

namespace fs = std::filesystem;

fs::path this_program() { return fs::read_symlink("/proc/self/exe"); }

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

/// With OMP_PROC_BIND this thread is pinned to one core, and a child would inherit that. So it starts the
/// child from the cores of all the process's threads.
std::FILE* start_on_all_our_cores(const std::string& command) {
  cpu_set_t own{}, all{};
  sched_getaffinity(0, sizeof own, &own);
  for (const auto& task : fs::directory_iterator("/proc/self/task"))
    if (cpu_set_t cores{}; sched_getaffinity(std::stoi(task.path().filename()), sizeof cores, &cores) == 0)
      CPU_OR(&all, &all, &cores);
  sched_setaffinity(0, sizeof all, &all);
  std::FILE* pipe = popen(command.c_str(), "r");
  sched_setaffinity(0, sizeof own, &own);
  return pipe;
}

std::string output_of(const std::string& command) {
  std::FILE* pipe = start_on_all_our_cores(command + " </dev/null");
  if (pipe == nullptr) throw std::runtime_error("cannot start " + command);
  std::string output;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
  if (pclose(pipe) != 0) throw std::runtime_error("failed (see standard error): " + command);
  return output;
}

/// Records one iteration from each of the worker's solves but the first `untimed`.
void time_worker(benchmark::State& state, const Case& input, const std::string& command,
                 std::size_t untimed) {
  std::vector<SolveTimes> solves;
  std::istringstream output(output_of(command));
  for (std::string word; output >> word;)
    if (SolveTimes times;
        word == "solved" && output >> times.setup_seconds >> times.solve_seconds >> times.iterations)
      solves.push_back(times);
  if (solves.size() != untimed + state.max_iterations)
    throw std::runtime_error(fmt::format("{} solves were reported by {}", solves.size(), command));
  for ([[maybe_unused]] auto _ : state) record(state, solves[untimed++]);
  count_cells(state, domain_of(input.cells).cell_count());
}

void add_cold(const std::string& name, const Case& input, const std::string& command) {
  add(name, [=](benchmark::State& state) { time_worker(state, input, command, 0); }, {.iterations = 1});
}

/// `command` lacks only the number of solves.
void add_warm(const std::string& name, const Case& input, const std::string& command) {
  add(name, [=](benchmark::State& state) {
    time_worker(state, input, command + std::to_string(1 + state.max_iterations), 1);
  });
}

std::string own_worker(const Case& input, std::uint64_t seed, const std::vector<std::string>& arguments) {
  std::string program = shell_word(this_program());
  for (const std::string& argument : arguments) program += ' ' + shell_word(argument);
  return fmt::format("{} --cases {} --sizes {} --seed {} --solves ", program, input.geometry,
                     size_name(input.cells), seed);
}

}  // namespace

void register_cold_solves(const Cases& cases, std::uint64_t seed, const std::vector<std::string>& arguments) {
  for (const Case& input : cases)
    add_cold("cold/" + input.name, input, own_worker(input, seed, arguments) + "1");
}

void register_mpi_solves(const Cases& cases, std::uint64_t seed, const std::string& launcher) {
  // Ranks that may run on the same cores would all bind to the first of them.
  for (const Case& input : cases)
    add_warm("mpi/solve/" + input.name, input,
             "OMP_PROC_BIND=false " + launcher + ' ' + own_worker(input, seed, {"--threads=1"}));
}

void print_solves(const Case& input, int count) {
  const Ranks& ranks = grid::world().ranks;
  const auto seconds_of_all = [&](const auto& work) {
    grid::wait_for_all(ranks);
    return std::ranges::max(grid::one_from_each(ranks, seconds_of(work)));
  };
  Simulation simulation(share_of(input.problem(), ranks), input.options);
  for (int i = 0; i < count; ++i) {
    const double setup = i == 0 ? simulation.setup_seconds() : seconds_of_all([&] { simulation.set_up(); });
    std::int64_t iterations = 0;
    const double solve = seconds_of_all([&] { iterations = validated(simulation.solve()); });
    if (ranks.rank() == 0) fmt::print("solved {} {} {}\n", setup, solve, iterations);
  }
}

std::string register_hypre(const Cases& cases, std::uint64_t seed, const std::string& launcher) {
  const fs::path worker = this_program().replace_filename("voltgrid-hypre");
  if (!fs::exists(worker))
    throw InputError(worker.string() +
                     " was not built: install hypre and MPI (libhypre-dev) and build again");
  for (const Case& input : cases)
    for (const hypre::Setting& setting : hypre::settings) {
      const std::string name = fmt::format("peer/hypre-{}/", setting.name);
      const std::string command =
          fmt::format("{} {} {} {} {} {} {} ", launcher, shell_word(worker), setting.name, input.geometry,
                      size_name(input.cells), seed, input.options.tolerance);
      add_warm(name + "solve/" + input.name, input, command);
      add_cold(name + "cold/" + input.name, input, command + "1");
    }
  return output_of(shell_word(worker) + " --version");
}

}  // namespace voltgrid::bench
