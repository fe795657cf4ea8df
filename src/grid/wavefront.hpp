// How a processor runs a sequence of stencil kernels: each follows a row behind the one before, so that only
// the first to touch an array has to wait for main memory.
#pragma once

#include <array>
#include <span>

#include "grid/layout.hpp"

namespace voltgrid::grid {

/// The rows with first[0] <= y < end[0] and first[1] <= z < end[1].
struct Rows {
  std::array<int, 2> first, end;
};

/// A kernel that works on the arrays of a `grid`. It runs over that grid, or over one that is halved along
/// some axes, whose row j then lies on row 2j. It reads no farther than the next row, and writes only the
/// rows that it covers.
struct Stage {
  void (*run)(const void* kernel, const Rows& rows);
  const void* kernel;
  Layout layout, grid;
};

/// Gives the result of running the stages one after the other, bit for bit.
void run_as_wavefronts(const Space& space, std::span<const Stage> stages);

}  // namespace voltgrid::grid
