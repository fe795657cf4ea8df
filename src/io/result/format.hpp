#pragma once

#include <cstddef>
#include <optional>

#include "io/hdf5/hdf5.hpp"
#include "io/result/fields.hpp"

/// What the writer and the reader of result files share. docs/results.md describes the format.
namespace voltgrid::io {

/// Raise it when a reader of the last one would misread a file, and keep reading every earlier one.
inline constexpr int format_version = 1;

/// Where a block lies in a dataset [electrode,] [z,] y, x [, component].
[[nodiscard]] inline hdf5::Slab slab_of(const Block& block, int dimensions, int components,
                                        std::optional<std::size_t> electrode) {
  hdf5::Slab slab = hdf5::slab_of(block, dimensions);
  const auto add_axis = [&](std::size_t axis, std::size_t start, std::size_t count) {
    slab.start.insert(slab.start.begin() + static_cast<std::ptrdiff_t>(axis), start);
    slab.count.insert(slab.count.begin() + static_cast<std::ptrdiff_t>(axis), count);
  };
  if (components > 1) add_axis(dimensions, 0, components);
  if (electrode) add_axis(0, *electrode, 1);
  return slab;
}

}  // namespace voltgrid::io
