#include "grid/wavefront.hpp"

#include <algorithm>
#include <span>

namespace voltgrid::grid {
namespace {

using Rows = Wavefronts::Rows;
using Pass = std::span<const Wavefronts::Stage>;

/// A stage does about this many cells before the next has its turn.
constexpr int cells_per_turn = 8192;
/// Below this, waking another thread takes longer than the work.
constexpr Index fewest_cells_per_thread = 2048;

/// From one stage to the next, the rows that can be done alone lose this many at either end.
constexpr int lower_skew = 2, upper_skew = 1;

/// The rows of the first stage, and how far their ends move with every further stage.
struct Trapezoid {
  Rows rows, step{};

  [[nodiscard]] Rows at(int stage) const {
    Rows moved = rows;
    for (int axis = 0; axis < 2; ++axis) {
      moved.first[axis] += stage * step.first[axis];
      moved.end[axis] += stage * step.end[axis];
    }
    return moved;
  }
  [[nodiscard]] int length(int axis) const { return rows.end[axis] - rows.first[axis]; }
};

void sweep(Pass pass, const Trapezoid& shape) {
  const Layout& grid = pass.front().grid;
  const int stages = static_cast<int>(pass.size());
  const int along_y = cells_per_turn / grid.cells[0] + 1;
  const std::array<int, 2> tile{along_y, along_y / grid.held[1] + 1};
  Rows fronts = shape.rows;
  for (int& end : fronts.end) end += stages * (upper_skew + lower_skew);

  for (int y = fronts.first[0]; y < fronts.end[0]; y += tile[0])
    for (int z = fronts.first[1]; z < fronts.end[1]; z += tile[1])
      for (int s = 0; s < stages; ++s) {
        const Layout& layout = pass[s].layout;
        Rows rows = shape.at(s);
        for (int axis = 0; axis < 2; ++axis) {
          const int front = (axis == 0 ? y : z) - s * upper_skew;
          const int scale = layout.cells[axis + 1] < grid.cells[axis + 1] ? 2 : 1;
          rows.first[axis] =
              std::max((std::max(rows.first[axis], front) + scale - 1) / scale, layout.low[axis + 1]);
          rows.end[axis] = (std::clamp(front + tile[axis], 0, rows.end[axis]) + scale - 1) / scale;
        }
        if (rows.first[0] < rows.end[0] && rows.first[1] < rows.end[1]) pass[s].run(rows);
      }
}

/// One for each thread, across the longer axis.
struct Slabs {
  int axis, count;

  Slabs(const Space& space, const Layout& grid, const Trapezoid& shape)
      : axis(shape.length(1) >= shape.length(0) ? 1 : 0),
        count(static_cast<int>(std::clamp<Index>(
            Index{grid.cells[0]} * shape.length(0) * shape.length(1) / fewest_cells_per_thread, 1,
            std::min(space.concurrency(), shape.length(axis))))) {}
};

/// Each thread does what it can of one slab, and then the wedge that is left between two.
void run_in_slabs(const Space& space, Pass pass, const Trapezoid& whole) {
  if (whole.length(0) <= 0 || whole.length(1) <= 0) return;
  const Slabs slabs(space, pass.front().grid, whole);
  if (slabs.count == 1) return sweep(pass, whole);

  const auto between = [&, axis = slabs.axis](int first, int end, int first_step, int end_step) {
    const auto cut = [&](int i) {
      return whole.rows.first[axis] + static_cast<int>(Index{whole.length(axis)} * i / slabs.count);
    };
    Trapezoid part = whole;
    part.rows.first[axis] = cut(first);
    part.rows.end[axis] = cut(end);
    if (first > 0) part.step.first[axis] = first_step;
    if (end < slabs.count) part.step.end[axis] = end_step;
    return part;
  };
  using Threads = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>;
  Kokkos::parallel_for("voltgrid::grid::wavefront_slabs", Threads(host_of(space), 0, slabs.count),
                       [&](int i) { sweep(pass, between(i, i + 1, lower_skew, -upper_skew)); });
  if (pass.size() == 1) return;
  Kokkos::parallel_for("voltgrid::grid::wavefront_wedges", Threads(host_of(space), 1, slabs.count),
                       [&](int i) { sweep(pass, between(i, i, -upper_skew, lower_skew)); });
}

/// What a rank can do of its rows before it hears from the others.
Trapezoid interior_of(const Layout& grid) {
  Trapezoid shape{};
  for (int axis = 0; axis < 2; ++axis) {
    shape.rows.first[axis] = grid.low[axis + 1] / 2 * 2;  // A halved grid's row may lie on a ghost.
    shape.rows.end[axis] = grid.low[axis + 1] + grid.held[axis + 1];
    if (!grid.is_cut(axis + 1)) continue;
    shape.step.first[axis] = lower_skew;
    shape.step.end[axis] = -upper_skew;
  }
  return shape;
}

/// One stage, on the rows of `all` that are not in `inner`.
void run_frame(const Space& space, Pass stage, Rows all, const Rows& inner) {
  for (int axis = 1; axis >= 0; --axis) {
    Rows before = all, after = all;
    before.end[axis] = all.first[axis] = inner.first[axis];
    after.first[axis] = all.end[axis] = inner.end[axis];
    run_in_slabs(space, stage, {before});
    run_in_slabs(space, stage, {after});
  }
}

/// The stages that can follow the first through its grid.
Pass first_pass(const Space& space, Pass stages, const Trapezoid& interior) {
  const Layout& grid = stages.front().grid;
  const Slabs slabs(space, grid, interior);
  int thinnest = interior.length(slabs.axis) / slabs.count;
  if (const int other = 1 - slabs.axis; grid.is_cut(other + 1))
    thinnest = std::min(thinnest, interior.length(other));
  // Wedges must not meet, and should be the smaller part of the work.
  const std::size_t most = 1 + thinnest / (2 * (lower_skew + upper_skew));
  const auto follows = [&](const Layout& next) {
    return !grid.wraps() && !next.wraps() && next.halo == grid.halo &&
           std::ranges::equal(next.cells, grid.cells);
  };
  std::size_t count = 1;
  while (count < std::min(most, stages.size()) && follows(stages[count].grid)) ++count;
  return stages.first(count);
}

}  // namespace

void Wavefronts::run(const Workspace& workspace) const {
  const Space& space = workspace.space;
  for (Pass stages = stages_; !stages.empty();) {
    const Trapezoid interior = interior_of(stages.front().grid);
    const Pass pass = first_pass(space, stages, interior);
    run_in_slabs(space, pass, interior);
    for (int s = 0; s < std::ssize(pass); ++s) {
      run_frame(space, pass.subspan(s, 1), interior.rows, interior.at(s));
      if (pass[s].exchange) pass[s].exchange();
    }
    stages = stages.subspan(pass.size());
  }
}

}  // namespace voltgrid::grid
