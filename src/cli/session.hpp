#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "grid/device.hpp"
#include "voltgrid/problem.hpp"
#include "voltgrid/solver_options.hpp"

namespace voltgrid::cli {

/// The device, started; one per process.
class Session {
 public:
  /// The command line wins over the run file.
  explicit Session(const DeviceArguments& arguments, const grid::Hardware& from_run_file = {});

  [[nodiscard]] const grid::DeviceInfo& device() const { return device_; }
  [[nodiscard]] double startup_seconds() const { return startup_seconds_; }

  /// Throws, with the need and what is free, if this rank's share of such a grid cannot fit.
  void admit(const Domain& domain, const SolverOptions& options, const Ranks& ranks) const;

 private:
  std::vector<std::string> words_;
  std::vector<char*> argv_;
  std::optional<grid::Runtime> runtime_;
  grid::DeviceInfo device_;
  double startup_seconds_ = 0;
};

}  // namespace voltgrid::cli
