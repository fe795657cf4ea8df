#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "grid/device.hpp"
#include "voltgrid/measurements.hpp"
#include "voltgrid/problem.hpp"

namespace voltgrid::io {

/// `setup` is the solver's own, from labels on the device; allocating and copying there count as `read`.
struct Seconds {
  double startup = 0, read = 0, setup = 0, solve = 0, write = 0, total = 0;
};

/// The figures of one run.
struct Summary {
  Domain domain;
  std::vector<std::string> electrodes, dielectrics;
  grid::DeviceInfo device;
  int ranks = 1;
  std::size_t memory_bytes = 0;  ///< Of all the ranks.
  Convergence convergence;
  std::optional<Measurements> measurements;  ///< None after a solve that failed.
  std::optional<Capacitance> capacitance;
  std::vector<std::string> notes;
  std::optional<Seconds> seconds;
};

/// What `solve --json` prints and the result file keeps.
[[nodiscard]] std::string json_text(const Summary& summary);

/// "C/m" for "C" where results are per metre of depth.
[[nodiscard]] std::string unit_in(const Domain& domain, const std::string& unit);

}  // namespace voltgrid::io
