#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "io/run/run.hpp"
#include "voltgrid/problem.hpp"

namespace voltgrid::io {

struct BuiltProblem {
  Problem problem;
  std::int64_t grey_pixels = 0;    ///< Greys or blends of colours that went to the nearer side.
  std::vector<std::string> notes;  ///< For the summary, after Run::notes: how the picture was read.
};

/// Reads the run's files and resolves its selectors. `admit` is called once the grid's size is known and
/// before anything large is read; it may throw to refuse the job. Several ranks call this together, and each
/// gets its share.
[[nodiscard]] BuiltProblem build_problem(const Run& run, const std::function<void(const Domain&)>& admit = {},
                                         const Ranks& ranks = {});

}  // namespace voltgrid::io
