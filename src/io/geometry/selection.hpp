#pragma once

#include <vector>

#include "io/picture/partition.hpp"
#include "io/run/run.hpp"

namespace voltgrid::io {

/// What the run file puts in each part of its picture.
struct Filling {
  std::vector<Region> regions;
  std::vector<double> densities;  ///< Empty if no part is charged.
};

/// A selector that selects nothing, and a part that needs an entry and has none, are InputErrors.
[[nodiscard]] Filling fill_parts(const Run& run, const Partition& partition);

}  // namespace voltgrid::io
