// Open sides: each takes the decay of the leading multipole that the other sides allow.
#include <algorithm>

#include "physics/model.hpp"

namespace voltgrid::physics {
namespace {

/// The largest coordinates of the cells with metal, a link to metal or charge; then the least, negated.
grid::Terms<0, 6> bounds_of_sources(const Model& model, const double* sources) {
  using Part = grid::Terms<0, 6>;
  const Medium* medium = model.device_medium;
  return grid::reduce<1, Part>(
      model.workspace.space, "voltgrid::physics::bound_sources", model.layout(),
      KOKKOS_LAMBDA(const Cell& cell) {
        bool counts = medium->is_metal(medium->region(cell)) || (sources != nullptr && sources[cell.at] != 0);
        if (medium->is_intricate(cell))
          for (int face = 0; face < 2 * medium->mesh.layout.dimensions; ++face)
            counts = counts || medium->half_link(cell, face, false).metal != 0;
        if (!counts) return Part::none();
        const Vector p = medium->mesh.centre(cell);
        return Part{{{{p[0]}}, {{p[1]}}, {{p[2]}}, {{-p[0]}}, {{-p[1]}}, {{-p[2]}}}};
      });
}

}  // namespace

void place_far_field(Model& model, const double* sources) {
  Medium& medium = model.medium;
  if (std::ranges::count(medium.sides, Side::Kind::Open) == 0) return;
  const Mesh& mesh = medium.mesh;
  const auto bounds = bounds_of_sources(model, sources);

  int planes = 0, mirrors = 0;
  for (int axis = 0; axis < mesh.layout.dimensions; ++axis) {
    const double length = mesh.layout.cells[axis] * mesh.step[axis];
    double& centre = medium.far.centre[axis];
    centre = bounds[axis] < 0 ? length / 2 : (bounds[axis] - bounds[3 + axis]) / 2;
    for (int upper = 0; upper < 2; ++upper) {
      const Side::Kind kind = medium.sides[2 * axis + upper];
      if (kind == Side::Kind::Open) continue;
      centre = upper * length;  // With their images, the sources are centred on this side.
      medium.far.plane_across[axis] = kind == Side::Kind::Fixed;
      ++(kind == Side::Kind::Fixed ? planes : mirrors);
    }
  }
  const bool flat = mesh.layout.dimensions == 2 && !mesh.axisymmetric;
  // In 2D with no ground plane the net charge is zero, which leaves a dipole or, between two mirrors, a
  // quadrupole.
  medium.far.power = flat && planes == 0 ? std::max(mirrors, 1) : (flat ? 0 : 1) + 2 * planes;
  model.system.leaks_are_positive = planes == 0;
  model.upload_medium();
}

}  // namespace voltgrid::physics
