#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "cli/outputs.hpp"
#include "cli/session.hpp"
#include "cli/stopwatch.hpp"
#include "io/result/result_writer.hpp"
#include "voltgrid/simulation.hpp"

namespace voltgrid::cli {

/// A run's problem on the device, and the steps from there to its files.
class Job {
 public:
  /// Reads the geometry and sets the solver up. Several ranks make every call together.
  Job(const io::Run& run, const Session& session, const Outputs& outputs, const Ranks& ranks = {});

  /// The grid is too thin to divide, so the first rank does without this one.
  [[nodiscard]] bool is_spare() const { return !simulation_; }

  /// Takes the voltages or charges of these electrodes from a run that is otherwise the same.
  void adopt(const io::Run& run, std::span<const std::size_t> electrodes);
  /// Makes the solves that follow sums of stored potentials, as long as only these electrodes change.
  void prepare_to_superpose(std::span<const std::size_t> electrodes);

  struct Record {
    std::string inputs_checksum;
    bool times = false;  ///< Left out by default, so that equal runs give equal files.
  };
  /// Solves, and writes and commits every output. `activity` names the run in progress reports.
  void run(const io::Run& run, Outputs& outputs, const std::string& activity, const Record& record);

  /// Of the latest run, as far as it got.
  [[nodiscard]] io::Summary summary() const;

 private:
  [[nodiscard]] io::Fields fields();
  void solve(const io::Run& run, const std::string& activity);
  void solve_units(const io::Run& run, io::ResultWriter& writer, const std::string& activity);

  void count_memory();

  Ranks ranks_;  ///< Those that divide the grid.
  std::optional<Simulation> simulation_;
  io::Summary summary_;
  io::Seconds seconds_;
  Stopwatch watch_;
};

}  // namespace voltgrid::cli
