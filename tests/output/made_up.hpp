#pragma once

#include <array>
#include <functional>

#include "io/result/fields.hpp"

namespace voltgrid::test {

using Cell = std::array<int, 3>;

/// A reader of `value(cell, component)`.
template <class T>
io::LayerReader<T> reader_of(const Domain& domain, int components, const std::function<T(Cell, int)>& value) {
  return [=](Layers layers, std::span<T> values) {
    const int nx = domain.cells[0], ny = domain.cells[1];
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto cell = static_cast<int>(layers.first * io::cells_per_layer(domain) + i / components);
      values[i] = value({cell % nx, cell / nx % ny, cell / nx / ny}, static_cast<int>(i % components));
    }
  };
}

/// The potential is x + 1000 y + 1000000 z in cells, the field (3, 4, 12), and the column x = 1 is metal.
inline io::Fields ramp(const Domain& domain) {
  return {domain,
          1,
          0,
          reader_of<double>(domain, 1, [](Cell at, int) { return at[0] + 1e3 * at[1] + 1e6 * at[2]; }),
          reader_of<double>(domain, domain.dimensions, [](Cell, int c) { return std::array{3, 4, 12}[c]; }),
          reader_of<Region>(domain, 1, [](Cell at, int) { return at[0] == 1 ? 1 : 0; })};
}

}  // namespace voltgrid::test
