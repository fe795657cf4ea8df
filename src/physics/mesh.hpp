// The cells' geometry. Lengths are in units of the shortest cell edge, from the domain's lower corner.
#pragma once

#include "grid/layout.hpp"
#include "voltgrid/problem.hpp"

namespace voltgrid::physics {

using grid::Cell;
using grid::Index;

struct Vector {
  double value[3];

  KOKKOS_FORCEINLINE_FUNCTION double& operator[](int axis) { return value[axis]; }
  KOKKOS_FORCEINLINE_FUNCTION double operator[](int axis) const { return value[axis]; }
  KOKKOS_FORCEINLINE_FUNCTION Vector operator-(const Vector& b) const {
    return {{value[0] - b[0], value[1] - b[1], value[2] - b[2]}};
  }
  KOKKOS_FORCEINLINE_FUNCTION double dot(const Vector& b) const {
    return value[0] * b[0] + value[1] * b[1] + value[2] * b[2];
  }
  KOKKOS_FORCEINLINE_FUNCTION Vector with(int axis, double coordinate) const {
    Vector result = *this;
    result[axis] = coordinate;
    return result;
  }
};

struct Mesh {
  grid::Layout layout;
  Vector step{};  ///< A cell's edges; 1 along z in 2D.
  bool axisymmetric = false;
  double metres = 1;  ///< In the unit of length.
  Vector origin{};    ///< In metres.

  Mesh() = default;
  explicit Mesh(const Problem& problem);

  [[nodiscard]] Vector from_metres(const Point& point) const;
  [[nodiscard]] Point to_metres(const Vector& point) const;
  /// Turns a conductance of the grid into farads: per metre in 2D, for the whole revolution in r-z.
  [[nodiscard]] double farads() const;

  KOKKOS_FORCEINLINE_FUNCTION Vector centre(const Cell& cell) const {
    return {{(cell.x + 0.5) * step[0], (cell.y + 0.5) * step[1],
             layout.dimensions == 3 ? (cell.z + 0.5) * step[2] : 0}};
  }
  /// The coordinate of a face along its axis.
  KOKKOS_FORCEINLINE_FUNCTION double place(const Cell& cell, int face) const {
    return (cell.along(face / 2) + face % 2) * step[face / 2];
  }
  KOKKOS_FORCEINLINE_FUNCTION double area(const Cell& cell, int face) const {
    const double flat = face < 2 ? step[1] * step[2] : face < 4 ? step[0] * step[2] : step[0] * step[1];
    return axisymmetric ? flat * step[1] * (cell.y + (face < 2 ? 0.5 : face % 2)) : flat;
  }
  KOKKOS_FORCEINLINE_FUNCTION double volume(const Cell& cell) const { return area(cell, 0) * step[0]; }
  /// No point of a cell is farther from its centre.
  KOKKOS_FORCEINLINE_FUNCTION double reach() const {
    return 0.501 * Kokkos::sqrt(step.dot(step) - (layout.dimensions == 2 ? 1 : 0));
  }
};

}  // namespace voltgrid::physics
