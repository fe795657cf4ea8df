#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "voltgrid/simulation.hpp"

namespace voltgrid::io {

inline constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};

template <class T>
using LayerReader = std::function<void(Layers, std::span<T>)>;

/// The arrays of a solved problem, on a device or in a file. They are read a few layers at a time, so that
/// the host never holds a whole one. Those that a file lacks are empty functions.
struct Fields {
  Domain domain;
  std::size_t electrodes = 0, dielectrics = 0;
  LayerReader<double> potential, field;
  LayerReader<Region> regions;
};

[[nodiscard]] inline Layers all_layers(const Domain& domain) {
  return {0, domain.cells[domain.dimensions - 1]};
}

[[nodiscard]] inline std::size_t cells_per_layer(const Domain& domain) {
  return static_cast<std::size_t>(domain.cell_count() / all_layers(domain).count);
}

/// Reads `layers` in slabs that stay in the cache, and calls `use(slab, values)` with each.
template <class T, class Use>
void for_each_slab(const Domain& domain, Layers layers, int components, const LayerReader<T>& read, Use use) {
  constexpr std::size_t slab_bytes = 4 << 20;
  const std::size_t per_layer = cells_per_layer(domain) * components;
  const auto step = static_cast<int>(std::clamp<std::size_t>(slab_bytes / (per_layer * sizeof(T)), 1,
                                                             static_cast<std::size_t>(layers.count)));
  std::vector<T> buffer(per_layer * step);
  for (int done = 0; done < layers.count;) {
    const Layers slab{layers.first + done, std::min(step, layers.count - done)};
    const std::span<T> values(buffer.data(), per_layer * slab.count);
    read(slab, values);
    use(slab, std::span<const T>(values));
    done += slab.count;
  }
}

}  // namespace voltgrid::io
