#pragma once

#include <array>
#include <cstdint>

#include "grid/space.hpp"

namespace voltgrid::grid {

/// A cell, or the first cell of a pack, with its offset in the arrays of a Layout.
struct Cell {
  int x, y, z;
  Index at;

  KOKKOS_FORCEINLINE_FUNCTION int along(int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

/// A box of cells and its place in an array. Rows are padded to whole runs and one more, and a layer of
/// ghost cells surrounds the box, so that a kernel can take whole packs and every neighbour without a test.
struct Layout {
  int dimensions = 2;
  int cells[3] = {1, 1, 1};
  bool periodic[3] = {false, false, false};
  Index row_stride = 0;
  Index plane_stride = 0;  ///< Zero in 2D.
  Index first = 0;

  Layout() = default;
  Layout(int rank, const std::array<int, 3>& extents, const std::array<bool, 3>& wraps = {})
      : dimensions(rank),
        cells{extents[0], extents[1], extents[2]},
        periodic{wraps[0], wraps[1], wraps[2]},
        row_stride((Index{packs(run_length)} + 1) * run_length),
        plane_stride(rank == 3 ? row_stride * (Index{cells[1]} + 2) : 0),
        first(run_length + row_stride + plane_stride) {}

  /// Of an array.
  Index size() const { return first + row_stride * (Index{cells[1]} + 1) + plane_stride * cells[2]; }
  KOKKOS_FORCEINLINE_FUNCTION Index count() const { return rows() * cells[0]; }
  bool wraps() const { return periodic[0] || periodic[1] || periodic[2]; }

  KOKKOS_FORCEINLINE_FUNCTION Index rows() const { return Index{cells[1]} * cells[2]; }
  /// In a row.
  KOKKOS_FORCEINLINE_FUNCTION int packs(int width) const { return (cells[0] - 1) / width + 1; }
  KOKKOS_FORCEINLINE_FUNCTION Index runs() const { return rows() * packs(run_length); }

  KOKKOS_FORCEINLINE_FUNCTION Index offset(int x, int y, int z) const {
    return first + x + y * row_stride + z * plane_stride;
  }
  KOKKOS_FORCEINLINE_FUNCTION Cell cell(int x, int y, int z) const { return {x, y, z, offset(x, y, z)}; }

  /// A cell's place in an array without padding.
  KOKKOS_FORCEINLINE_FUNCTION Index unpadded(const Cell& c) const {
    return (Index{c.z} * cells[1] + c.y) * cells[0] + c.x;
  }

  /// The packs are numbered row by row.
  KOKKOS_FORCEINLINE_FUNCTION Cell pack(std::uint32_t number, int width) const {
    const std::uint32_t in_row = packs(width), row = number / in_row;
    const std::uint32_t z = dimensions == 3 ? row / cells[1] : 0;
    return cell(number % in_row * width, row - z * cells[1], z);
  }

  KOKKOS_FORCEINLINE_FUNCTION Cell start_of_row(Index row) const {
    return dimensions == 2 ? cell(0, static_cast<int>(row), 0)
                           : cell(0, static_cast<int>(row % cells[1]), static_cast<int>(row / cells[1]));
  }

  /// The cell that a periodic ghost stands for. Any other coordinate stays as it is.
  KOKKOS_FORCEINLINE_FUNCTION int wrap(int axis, int i) const {
    if (!periodic[axis]) return i;
    return i < 0 ? cells[axis] - 1 : i == cells[axis] ? 0 : i;
  }
  KOKKOS_FORCEINLINE_FUNCTION Cell wrapped(int x, int y, int z) const {
    return cell(wrap(0, x), wrap(1, y), wrap(2, z));
  }

  /// Faces are numbered 2 * axis for the lower one, and one more for the upper.
  KOKKOS_FORCEINLINE_FUNCTION Cell across(const Cell& from, int face) const {
    const int axis = face / 2, step = face % 2 * 2 - 1;
    return wrapped(from.x + (axis == 0 ? step : 0), from.y + (axis == 1 ? step : 0),
                   from.z + (axis == 2 ? step : 0));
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
