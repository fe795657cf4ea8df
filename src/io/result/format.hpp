#pragma once

#include <cstddef>
#include <optional>

#include "io/hdf5/hdf5.hpp"
#include "io/result/fields.hpp"

/// What the writer and the reader of result files share. docs/results.md describes the format.
namespace voltgrid::io {

/// Raise it when a reader of the last one would misread a file, and keep reading every earlier one.
inline constexpr int format_version = 1;

/// Where `layers` lie in a dataset [electrode,] [z,] y, x [, component].
[[nodiscard]] inline hdf5::Slab slab_of(const Domain& domain, Layers layers, int components = 1,
                                        std::optional<std::size_t> electrode = {}) {
  hdf5::Slab slab;
  const auto add_axis = [&](std::size_t start, std::size_t count) {
    slab.start.push_back(start);
    slab.count.push_back(count);
  };
  if (electrode) add_axis(*electrode, 1);
  add_axis(layers.first, layers.count);
  for (int axis = domain.dimensions - 2; axis >= 0; --axis) add_axis(0, domain.cells[axis]);
  if (components > 1) add_axis(0, components);
  return slab;
}

}  // namespace voltgrid::io
