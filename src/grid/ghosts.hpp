#pragma once

#include <algorithm>

#include "grid/launch.hpp"

namespace voltgrid::grid {

/// Copies into the ghost cells of the periodic sides that one array joins, corners included.
template <class T>
struct FillGhosts {
  static constexpr const char* label = "voltgrid::grid::fill_ghosts";
  static constexpr int width = 1;

  /// What the kernel runs over: x and y span a side with its rim, and z counts the closed axes.
  Layout layout;
  Layout field;
  T* values = nullptr;

  FillGhosts() = default;
  FillGhosts(const Layout& of_field, T* data) : field(of_field), values(data) {
    std::array<int, 3> span{1, 1, 0};
    for (int axis = 0; axis < 3; ++axis) {
      if (!field.closed[axis]) continue;
      span = {std::max(span[0], with_rim(axis == 0 ? 1 : 0)), std::max(span[1], with_rim(axis == 2 ? 1 : 2)),
              span[2] + 1};
    }
    layout = Layout(3, span);
  }

  KOKKOS_FORCEINLINE_FUNCTION int rim(int axis) const {
    return field.periodic[axis] || field.is_cut(axis) ? 1 : 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION int with_rim(int axis) const { return field.held[axis] + 2 * rim(axis); }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Cell& place) const {
    int number = 0;
    VOLTGRID_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int u = axis == 0 ? 1 : 0, v = axis == 2 ? 1 : 2;
      if (!field.closed[axis] || number++ != place.z || place.x >= with_rim(u) || place.y >= with_rim(v))
        continue;
      int at[3];
      at[u] = field.low[u] - rim(u) + place.x;
      at[v] = field.low[v] - rim(v) + place.y;
      VOLTGRID_UNROLL
      for (int side = 0; side < 2; ++side) {
        at[axis] = side == 0 ? -1 : field.cells[axis];
        values[field.offset(at[0], at[1], at[2])] = values[field.wrapped(at[0], at[1], at[2])];
      }
    }
  }
};

/// Launches a kernel that carries its own label, pack width and layout.
template <class Kernel>
void launch(const Space& space, const Kernel& kernel, Order order = Order::Forward) {
  for_each<Kernel::width>(space, Kernel::label, kernel.layout, kernel, order);
}

/// From the other ranks and across periodic sides. The ghosts beyond any other side stay zero.
template <class T>
void fill_ghosts(const Space& space, const Layout& layout, T* values) {
  if (layout.halo != nullptr) layout.halo->fetch(values);
  if (layout.wraps()) launch(space, FillGhosts<T>(layout, values));
}

}  // namespace voltgrid::grid
