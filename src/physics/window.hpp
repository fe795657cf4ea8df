#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "grid/launch.hpp"
#include "grid/workspace.hpp"
#include "voltgrid/simulation.hpp"

namespace voltgrid::physics {

/// Some layers of a layout.
struct Window {
  grid::Layout layout;  ///< Its cells count from the first layer; their offsets are the whole layout's.
  int first;

  Window(const grid::Layout& whole, Layers layers) : layout(whole), first(layers.first) {
    layout.cells[whole.dimensions - 1] = layers.count;
    layout.first += layers.first * (whole.dimensions == 3 ? whole.plane_stride : whole.row_stride);
  }

  KOKKOS_FORCEINLINE_FUNCTION grid::Cell in_whole(grid::Cell cell) const {
    (layout.dimensions == 3 ? cell.z : cell.y) += first;
    return cell;
  }
};

/// Copies one value for each cell into an array of the layout, a few layers at a time.
template <class T>
void upload_cells(grid::Workspace& workspace, const grid::Layout& layout, const std::vector<T>& values,
                  T* array) {
  const int layers = layout.cells[layout.dimensions - 1];
  const grid::Index in_layer = layout.count() / layers;
  const int at_once = static_cast<int>(std::clamp<grid::Index>((4 << 20) / sizeof(T) / in_layer, 1, layers));
  for (int first = 0; first < layers; first += at_once) {
    const Window window(layout, {first, std::min(at_once, layers - first)});
    const T* packed = workspace.stage(std::span(values).subspan(first * in_layer, window.layout.count()));
    grid::for_each<1>(
        workspace.space, "voltgrid::physics::upload", window.layout,
        KOKKOS_LAMBDA(const grid::Cell& cell) { array[cell.at] = packed[window.layout.unpadded(cell)]; });
  }
}

}  // namespace voltgrid::physics
