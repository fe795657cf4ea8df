#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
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
  std::vector<Part> parts;  ///< In reading order of their first pixels.
  std::vector<Stretch> stretches;
  std::vector<std::size_t> row_starts{
      0};                          ///< Into `stretches`: one for each row in reading order, and the end.
  std::int64_t soft_pixels = 0;    ///< Greys or blends that went to the nearer side.
  std::int64_t dropped_blobs = 0;  ///< Smaller than BlobOptions::min_blob.

  /// One value for each cell, ordered like Problem::regions (y upwards): its part's, or zero.
  template <class T>
  [[nodiscard]] std::vector<T> paint(const std::vector<T>& value_of_part) const {
    auto cells = large_vector<T>(extent.size());
    for (std::size_t row = 0; row < extent.rows(); ++row) {
      T* line = cells.data() + extent.flipped(row) * extent.width();
      for (std::size_t s = row_starts[row]; s < row_starts[row + 1]; ++s)
        std::fill(line + stretches[s].begin, line + stretches[s].end, value_of_part[stretches[s].part]);
    }
    return cells;
  }

  /// For each cell, ordered as by paint(): its part's position from 1 (a blob's number), or 0.
  [[nodiscard]] std::vector<std::uint32_t> numbers() const;
};

}  // namespace voltgrid::io
