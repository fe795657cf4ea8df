#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/failure.hpp"
#include "voltgrid/ranks.hpp"

namespace voltgrid::cli {

/// What became of one point of a sweep.
struct Outcome {
  std::size_t point = 0;
  Status status = Status::Done;
  std::string summary;  ///< As JSON; empty if no solve ended.
  std::string remark;   ///< The result's name, or what went wrong.
};

/// Those of every rank, in the order of the points.
[[nodiscard]] std::vector<Outcome> joined(const Ranks& ranks, const std::vector<Outcome>& own);

}  // namespace voltgrid::cli
