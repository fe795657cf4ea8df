#include "physics/mesh.hpp"

#include <algorithm>
#include <numbers>

namespace voltgrid::physics {

Mesh::Mesh(const Problem& problem) : step{{1, 1, 1}}, axisymmetric(problem.domain.axisymmetric) {
  const Domain& domain = problem.domain;
  metres = *std::min_element(domain.cell_size.begin(), domain.cell_size.begin() + domain.dimensions);
  std::array<bool, 3> periodic{};
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    step[axis] = domain.cell_size[axis] / metres;
    origin[axis] = domain.origin[axis];
    periodic[axis] = problem.sides[2 * axis + 1].kind == Side::Kind::Periodic;
  }
  layout = grid::Layout(domain.dimensions, domain.cells, periodic, problem.block());
}

Vector Mesh::from_metres(const Point& point) const {
  Vector result{};
  for (int axis = 0; axis < layout.dimensions; ++axis) result[axis] = (point[axis] - origin[axis]) / metres;
  return result;
}

Point Mesh::to_metres(const Vector& point) const {
  Point result{};
  for (int axis = 0; axis < layout.dimensions; ++axis) result[axis] = origin[axis] + point[axis] * metres;
  return result;
}

double Mesh::farads() const {
  if (axisymmetric) return vacuum_permittivity * 2 * std::numbers::pi * metres;
  return layout.dimensions == 3 ? vacuum_permittivity * metres : vacuum_permittivity;
}

}  // namespace voltgrid::physics
