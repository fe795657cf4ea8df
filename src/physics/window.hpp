#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "grid/launch.hpp"
#include "grid/workspace.hpp"
#include "voltgrid/simulation.hpp"

namespace voltgrid::physics {

/// This rank's.
inline Layers layers_of(const grid::Layout& layout) {
  return voltgrid::layers_of(layout.block(), layout.dimensions);
}

/// For kernels that run over only some of those.
inline grid::Layout window_of(const grid::Layout& layout, Layers layers) {
  return layout.within(layers.of(layout.block(), layout.dimensions));
}

/// Copies one value for each of this rank's cells into an array of the layout, a few layers at a time.
template <class T>
void upload_cells(grid::Workspace& workspace, const grid::Layout& layout, const std::vector<T>& values,
                  T* array) {
  const Layers all = layers_of(layout);
  const grid::Index in_layer = std::ssize(values) / all.count;
  const int at_once =
      static_cast<int>(std::clamp<grid::Index>((4 << 20) / sizeof(T) / in_layer, 1, all.count));
  for (int done = 0; done < all.count; done += at_once) {
    const int count = std::min(at_once, all.count - done);
    const grid::Layout window = window_of(layout, {all.first + done, count});
    const T* packed = workspace.stage(std::span(values).subspan(done * in_layer, count * in_layer));
    grid::for_each<1>(
        workspace.space, "voltgrid::physics::upload", window,
        KOKKOS_LAMBDA(const grid::Cell& cell) { array[cell.at] = packed[window.unpadded(cell)]; });
  }
}

}  // namespace voltgrid::physics
