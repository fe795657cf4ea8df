#include "grid/wavefront.hpp"

#include <algorithm>

namespace voltgrid::grid {
namespace {

/// A stage does about this many cells before the next has its turn.
constexpr int cells_per_turn = 8192;
/// Below this, waking another thread takes longer than the work.
constexpr Index fewest_cells_per_thread = 2048;

/// From one stage to the next, the rows that can be done alone lose this many at either end.
constexpr int lower_skew = 2, upper_skew = 1;

/// The rows of the first stage, and how far their ends move along one axis with every further stage.
struct Trapezoid {
  Rows rows;
  int axis, first_step, end_step;
};

void sweep(std::span<const Stage> pass, const Trapezoid& shape) {
  const Layout& grid = pass.front().grid;
  const int stages = static_cast<int>(pass.size());
  const int along_y = cells_per_turn / grid.cells[0] + 1;
  const std::array<int, 2> tile{along_y, along_y / grid.cells[1] + 1};
  Rows fronts = shape.rows;
  for (int& end : fronts.end) end += stages * (upper_skew + lower_skew);

  for (int y = fronts.first[0]; y < fronts.end[0]; y += tile[0])
    for (int z = fronts.first[1]; z < fronts.end[1]; z += tile[1])
      for (int s = 0; s < stages; ++s) {
        Rows rows = shape.rows;
        rows.first[shape.axis] += s * shape.first_step;
        rows.end[shape.axis] += s * shape.end_step;
        for (int axis = 0; axis < 2; ++axis) {
          const int front = (axis == 0 ? y : z) - s * upper_skew;
          const int scale = pass[s].layout.cells[axis + 1] < grid.cells[axis + 1] ? 2 : 1;
          rows.first[axis] = (std::max(rows.first[axis], front) + scale - 1) / scale;
          rows.end[axis] = (std::clamp(front + tile[axis], 0, rows.end[axis]) + scale - 1) / scale;
        }
        if (rows.first[0] < rows.end[0] && rows.first[1] < rows.end[1]) pass[s].run(pass[s].kernel, rows);
      }
}

/// Each thread does what it can of one slab, and then the wedge that is left between two.
void run_pass(const Space& space, std::span<const Stage> pass, int axis, int slabs) {
  const Layout& grid = pass.front().grid;
  const Rows all{{0, 0}, {grid.cells[1], grid.cells[2]}};
  if (slabs == 1) return sweep(pass, {all, axis, 0, 0});

  const auto between = [&](int first, int end) {
    Rows rows = all;
    rows.first[axis] = static_cast<int>(Index{all.end[axis]} * first / slabs);
    rows.end[axis] = static_cast<int>(Index{all.end[axis]} * end / slabs);
    return rows;
  };
  using Threads = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>;
  Kokkos::parallel_for("voltgrid::grid::wavefront_slabs", Threads(host_of(space), 0, slabs), [&](int i) {
    sweep(pass, {between(i, i + 1), axis, i > 0 ? lower_skew : 0, i + 1 < slabs ? -upper_skew : 0});
  });
  if (pass.size() == 1) return;
  Kokkos::parallel_for("voltgrid::grid::wavefront_wedges", Threads(host_of(space), 1, slabs),
                       [&](int i) { sweep(pass, {between(i, i), axis, -upper_skew, lower_skew}); });
}

}  // namespace

void run_as_wavefronts(const Space& space, std::span<const Stage> stages) {
  const Index threads = space.concurrency();
  while (!stages.empty()) {
    const Layout& grid = stages.front().grid;
    const int axis = grid.cells[2] >= grid.cells[1] ? 1 : 0, rows = grid.cells[axis + 1];
    const int slabs = static_cast<int>(
        std::clamp<Index>(grid.count() / fewest_cells_per_thread, 1, std::min<Index>(threads, rows)));
    // Wedges must not meet, and should be the smaller part of the work.
    const std::size_t most = 1 + rows / slabs / (2 * (lower_skew + upper_skew));
    std::size_t count = 1;
    while (count < std::min(most, stages.size()) && !grid.wraps() && !stages[count].grid.wraps() &&
           std::ranges::equal(stages[count].grid.cells, grid.cells))
      ++count;
    run_pass(space, stages.first(count), axis, slabs);
    stages = stages.subspan(count);
  }
}

}  // namespace voltgrid::grid
