// The processes that a launcher such as mpirun has started together. For programs, not for the library.
#pragma once

#include <functional>
#include <optional>

#include "voltgrid/ranks.hpp"

namespace voltgrid::grid {

struct World {
  Ranks ranks;
  int on_this_node = 1;      ///< How many of them share its memory.
  std::optional<int> cores;  ///< This rank's share of those that it may run on, if there are several ranks.
};

/// The first call starts MPI, unless this process runs alone.
const World& world();

/// Ends this rank's part; returns the status to exit with. Of the ranks whose `status` is not 0, exactly one
/// calls `explain`, and every rank then ends with that one's status, even if it is waiting for another.
[[nodiscard]] int leave_world(int status, const std::function<void()>& explain);

}  // namespace voltgrid::grid
