#pragma once

#include <array>
#include <cstdint>

#include "grid/division.hpp"
#include "grid/space.hpp"

namespace voltgrid::grid {

/// A cell, or the first cell of a pack, with its offset in the arrays of a Layout.
struct Cell {
  int x, y, z;
  Index at;

  KOKKOS_FORCEINLINE_FUNCTION int along(int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

class Halo;

/// A grid, the block of it that this rank holds, and that block's place in an array. Coordinates are always
/// those of the whole grid. Rows are padded to whole runs and one more, and ghost cells surround the block,
/// so that a kernel can take whole packs and every neighbour without a test.
struct Layout {
  // What the cycle's kernels read comes first, in 64 bytes.
  Index row_stride = 0;
  Index plane_stride = 0;  ///< Zero in 2D.
  Index first = 0;         ///< The offset that cell (0, 0, 0) would have.
  int cells[3] = {1, 1, 1};
  int low[3] = {0, 0, 0}, held[3] = {1, 1, 1};  ///< The first cell that kernels run over, and how many.
  bool closed[3] = {false, false, false};       ///< Periodic, with both ends in the array.
  bool periodic[3] = {false, false, false};
  int dimensions = 2;
  Index length = 0;
  Halo* halo = nullptr;  ///< Set if other ranks hold the rest of the grid.

  Layout() = default;
  Layout(int rank, const std::array<int, 3>& extents, const std::array<bool, 3>& wraps = {})
      : Layout(rank, extents, wraps, {{}, extents}) {}
  Layout(int rank, const std::array<int, 3>& extents, const std::array<bool, 3>& wraps, const Block& block)
      : cells{extents[0], extents[1], extents[2]}, dimensions(rank) {
    *this = within(block);
    for (int axis = 0; axis < 3; ++axis) {
      periodic[axis] = wraps[axis];
      closed[axis] = wraps[axis] && !is_cut(axis);
    }
    const auto rim = [&](int axis) -> Index { return is_cut(axis) ? Division::rim : 1; };
    row_stride = (Index{packs(run_length)} + 1) * run_length;
    const Index plane = row_stride * (held[1] + 2 * rim(1));
    plane_stride = rank == 3 ? plane : 0;
    first = run_length + (rim(1) - low[1]) * row_stride + (rim(2) - low[2]) * plane_stride;
    length = run_length + plane * (rank == 3 ? held[2] + 2 * rim(2) : 1);
  }

  /// The same arrays, with kernels running over other rows of them.
  Layout within(const Block& block) const {
    Layout part = *this;
    for (int axis = 0; axis < 3; ++axis) {
      part.low[axis] = block.first[axis];
      part.held[axis] = block.cells[axis];
    }
    return part;
  }
  Block block() const { return {std::to_array(low), std::to_array(held)}; }
  /// With the nearest of the other ranks' rows.
  Layout with_halo() const {
    Block grown = block();
    for (int axis = 1; axis < 3; ++axis) {
      grown.first[axis] -= is_cut(axis) ? 1 : 0;
      grown.cells[axis] += is_cut(axis) ? 2 : 0;
    }
    return within(grown);
  }

  /// Of an array.
  Index size() const { return length; }
  /// Of the whole grid.
  KOKKOS_FORCEINLINE_FUNCTION Index count() const { return Index{cells[0]} * cells[1] * cells[2]; }
  KOKKOS_FORCEINLINE_FUNCTION bool is_cut(int axis) const { return held[axis] < cells[axis]; }
  bool wraps() const { return closed[0] || closed[1] || closed[2]; }

  KOKKOS_FORCEINLINE_FUNCTION Index rows() const { return Index{held[1]} * held[2]; }
  /// In a row.
  KOKKOS_FORCEINLINE_FUNCTION int packs(int width) const { return (cells[0] - 1) / width + 1; }
  KOKKOS_FORCEINLINE_FUNCTION Index runs() const { return rows() * packs(run_length); }

  KOKKOS_FORCEINLINE_FUNCTION Index offset(int x, int y, int z) const {
    return first + x + y * row_stride + z * plane_stride;
  }
  KOKKOS_FORCEINLINE_FUNCTION Cell cell(int x, int y, int z) const { return {x, y, z, offset(x, y, z)}; }

  /// A cell's place in an array of the block without padding.
  KOKKOS_FORCEINLINE_FUNCTION Index unpadded(const Cell& c) const {
    return (Index{c.z - low[2]} * held[1] + (c.y - low[1])) * cells[0] + c.x;
  }

  /// The packs are numbered row by row.
  KOKKOS_FORCEINLINE_FUNCTION Cell pack(std::uint32_t number, int width) const {
    const std::uint32_t in_row = packs(width), row = number / in_row;
    const std::uint32_t z = dimensions == 3 ? row / held[1] : 0;
    return cell(number % in_row * width, low[1] + row - z * held[1], low[2] + z);
  }

  /// Undoes pack(number, run_length).
  KOKKOS_FORCEINLINE_FUNCTION Index number_of(const Cell& run) const {
    return (Index{run.z - low[2]} * held[1] + (run.y - low[1])) * packs(run_length) + run.x / run_length;
  }

  KOKKOS_FORCEINLINE_FUNCTION Cell start_of_row(Index row) const {
    return dimensions == 2
               ? cell(0, low[1] + static_cast<int>(row), 0)
               : cell(0, low[1] + static_cast<int>(row % held[1]), low[2] + static_cast<int>(row / held[1]));
  }

  KOKKOS_FORCEINLINE_FUNCTION int around(int axis, int i) const {
    return i < 0 ? cells[axis] - 1 : i == cells[axis] ? 0 : i;
  }
  /// The cell that a periodic ghost stands for. Any other coordinate stays as it is.
  KOKKOS_FORCEINLINE_FUNCTION int image(int axis, int i) const {
    return periodic[axis] ? around(axis, i) : i;
  }
  /// Where that cell is stored: if another rank owns it, in the ghost itself.
  KOKKOS_FORCEINLINE_FUNCTION int wrap(int axis, int i) const { return closed[axis] ? around(axis, i) : i; }
  KOKKOS_FORCEINLINE_FUNCTION Index wrapped(int x, int y, int z) const {
    return offset(wrap(0, x), wrap(1, y), wrap(2, z));
  }

  /// By at most one cell along each axis.
  KOKKOS_FORCEINLINE_FUNCTION Cell moved(const Cell& from, int dx, int dy, int dz) const {
    const int x = from.x + dx, y = from.y + dy, z = from.z + dz;
    return {image(0, x), image(1, y), image(2, z),
            from.at + wrapped(x, y, z) - offset(from.x, from.y, from.z)};
  }

  /// Faces are numbered 2 * axis for the lower one, and one more for the upper.
  KOKKOS_FORCEINLINE_FUNCTION Cell across(const Cell& from, int face) const {
    const int axis = face / 2, step = face % 2 * 2 - 1;
    return moved(from, axis == 0 ? step : 0, axis == 1 ? step : 0, axis == 2 ? step : 0);
  }

  /// Whether the row is one of this rank's.
  KOKKOS_FORCEINLINE_FUNCTION bool owns(const Cell& c) const {
    return c.y >= low[1] && c.y < low[1] + held[1] && c.z >= low[2] && c.z < low[2] + held[2];
  }

  KOKKOS_FORCEINLINE_FUNCTION bool contains(const Cell& c) const {
    return c.x >= 0 && c.x < cells[0] && c.y >= 0 && c.y < cells[1] && c.z >= 0 && c.z < cells[2];
  }

  /// A bit for each side that the run which starts at `run` touches.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t sides_of(const Cell& run) const {
    return (run.x == 0 ? 1 : 0) | (run.x + run_length >= cells[0] ? 2 : 0) | (run.y == 0 ? 4 : 0) |
           (run.y == cells[1] - 1 ? 8 : 0) | (run.z == 0 ? 16 : 0) | (run.z == cells[2] - 1 ? 32 : 0);
  }
};

}  // namespace voltgrid::grid
