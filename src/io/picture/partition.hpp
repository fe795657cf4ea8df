#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "io/picture/large_vector.hpp"
#include "io/picture/picture.hpp"

namespace voltgrid::io {

/// One blob, colour or label of a picture.
struct Part {
  std::int64_t value = 0;  ///< The blob's number, the colour as 0xrrggbb, or the label.
  std::int64_t pixels = 0;
  Pixel inside{};  ///< One of its pixels, away from the edge where the shape allows.
};

/// Columns from `begin` up to `end` of one row, all in one part.
struct Stretch {
  int begin = 0, end = 0;
  std::uint32_t part = 0;
};

/// A picture divided into parts, run-length coded. Pixels in no part are background.
struct Partition {
  Extent extent;
  std::optional<Piece> piece;  ///< If set, the stretches cover only this piece, and the parts the whole.
  std::vector<Part> parts;     ///< In reading order of their first pixels.
  std::vector<Stretch> stretches;
  /// Into `stretches`: one for each row in reading order, and the end.
  std::vector<std::size_t> row_starts{0};
  std::int64_t soft_pixels = 0;    ///< Greys or blends that went to the nearer side.
  std::int64_t dropped_blobs = 0;  ///< Smaller than BlobOptions::min_blob.
  bool lossy_colors = false;       ///< Compression may have made some of the parts.

  [[nodiscard]] const Extent& whole() const { return piece ? piece->whole : extent; }
  [[nodiscard]] std::span<const Stretch> row(std::size_t row) const {
    return {stretches.data() + row_starts[row], stretches.data() + row_starts[row + 1]};
  }
  /// The stretches of a row that hold any column from `begin` up to `end`.
  [[nodiscard]] std::span<const Stretch> overlapping(std::size_t row, int begin, int end) const;
  /// The stretch that holds a pixel, or null for background and for what is outside.
  [[nodiscard]] const Stretch* at(const Pixel& pixel) const;

  /// The part that holds a pixel of the whole. The ranks that share it ask together.
  [[nodiscard]] std::optional<std::size_t> part_at(const Pixel& pixel) const;

  /// Adds to the row being built, and to its last stretch if the two are one.
  void append(const Stretch& stretch) {
    if (stretches.size() > row_starts.back() && stretches.back().end == stretch.begin &&
        stretches.back().part == stretch.part)
      stretches.back().end = stretch.end;
    else
      push_large(stretches, stretch);
  }
  void end_row() { row_starts.push_back(stretches.size()); }

  /// Numbers the parts in reading order, without those that have no stretch, and fills in all but their
  /// values. Call it last.
  void survey();

  /// One value for each cell of this rank's block, ordered like Problem::regions (y upwards): its part's, or
  /// zero.
  template <class T>
  [[nodiscard]] std::vector<T> paint(const std::vector<T>& value_of_part, const Ranks& ranks = {}) const {
    const Block block = block_of(extent.cells, piece ? Ranks{} : ranks);
    std::vector<T> cells;
    reserve_large(cells, block.cell_count());
    for (int z = block.first[2]; z < block.first[2] + block.cells[2]; ++z)
      for (int y = block.first[1]; y < block.first[1] + block.cells[1]; ++y) {
        T* line = grow(cells, extent.width());
        for (const Stretch& stretch : row(extent.flipped(extent.row_of({0, y, z}))))
          std::fill(line + stretch.begin, line + stretch.end, value_of_part[stretch.part]);
      }
    return cells;
  }

  /// For each cell, ordered as by paint(): its part's position from 1 (a blob's number), or 0.
  [[nodiscard]] std::vector<std::uint32_t> numbers() const;
};

/// Calls `found` for the rows within `reach` rows and pages of `row` until it returns true, and says if it
/// did. Near rows come early.
template <class Found>
bool any_row_near(const Extent& extent, std::size_t row, int reach, Found found) {
  const Pixel centre = extent.pixel(0, row);
  const auto outwards = [](int step) { return step % 2 == 0 ? step / 2 : -(step + 1) / 2; };
  for (int i = 0; i <= (extent.cells[2] > 1 ? 2 * reach : 0); ++i)
    for (int j = 0; j <= 2 * reach; ++j) {
      const Pixel near{0, centre[1] + outwards(j), centre[2] + outwards(i)};
      if (extent.contains(near) && found(extent.row_of(near))) return true;
    }
  return false;
}

}  // namespace voltgrid::io
