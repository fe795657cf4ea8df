#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "io/picture/partition.hpp"
#include "io/picture/runs.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {

inline constexpr std::size_t max_values = 1'000'000;

/// One part for each `value_of(rgba, column, row)` among the visible pixels. Not yet surveyed.
template <class ValueOf>
Partition parts_by_value(const Picture& picture, ValueOf value_of) {
  Partition partition;
  partition.extent = picture.extent;
  partition.piece = picture.piece;
  // Positions from 1. Labels are mostly small, and change too often along a row to be hashed.
  std::vector<std::uint32_t> small(1 << 12);
  std::unordered_map<std::int64_t, std::uint32_t> large;
  for (std::size_t row = 0; row < picture.extent.rows(); ++row) {
    for_each_run(picture, row, [&](int begin, int end, const Rgba& pixel) {
      if (pixel.alpha != picture.opaque && pixel.alpha != 0) partition.soft_pixels += end - begin;
      if (!is_visible(picture, pixel)) return;
      const std::int64_t value = value_of(pixel, begin, row);
      std::uint32_t& part = static_cast<std::uint64_t>(value) < small.size() ? small[value] : large[value];
      if (part == 0) {
        if (partition.parts.size() == max_values)
          throw InputError(picture.file.string() + " has more than " + std::to_string(max_values) +
                           " different values; give each material one");
        push_large(partition.parts, {value});
        part = static_cast<std::uint32_t>(partition.parts.size());
      }
      partition.append({begin, end, part - 1});
    });
    partition.end_row();
  }
  return partition;
}

}  // namespace voltgrid::io
