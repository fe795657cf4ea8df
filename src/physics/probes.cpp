#include <algorithm>
#include <sstream>

#include "physics/fields.hpp"
#include "physics/solution.hpp"
#include "solver/equations.hpp"

namespace voltgrid::physics {
namespace {

struct Reading {
  double potential;
  Vector field;
};

/// Finds a cell among this rank's rows and the nearest of the others'. Its offset is negative if it is not
/// there.
KOKKOS_INLINE_FUNCTION Cell locate(const grid::Layout& layout, const int (&index)[3]) {
  int stored[3] = {index[0], index[1], index[2]};
  for (int axis = 1; axis < 3; ++axis) {
    const int first = layout.low[axis] - 1, last = layout.low[axis] + layout.held[axis];
    int& i = stored[axis];
    if (layout.periodic[axis]) i += i < first ? layout.cells[axis] : i > last ? -layout.cells[axis] : 0;
    if (i < first || i > last) return {0, 0, 0, -1};
  }
  return {index[0], index[1], index[2], layout.offset(stored[0], stored[1], stored[2])};
}

/// Within one material, interpolates between the 2^D centres around the point. Elsewhere that would mix in
/// the other side of a surface, so the potential continues from the nearest centre on this side, along its
/// field. Each rank gives the terms that come from its own cells.
template <int D>
KOKKOS_INLINE_FUNCTION Reading read_at(const Solution<D>& solution, const Vector& point) {
  const Medium& medium = *solution.medium;
  const Mesh& mesh = medium.mesh;
  int index[3] = {}, side[3] = {};
  for (int axis = 0; axis < D; ++axis)
    index[axis] =
        Kokkos::clamp(static_cast<int>(point[axis] / mesh.step[axis]), 0, mesh.layout.cells[axis] - 1);
  const Cell own = locate(mesh.layout, index);
  if (own.at < 0) return {};
  const bool is_ours = mesh.layout.owns(own);
  if (const Region here = medium.region_at(own, point); medium.is_metal(here))
    return {is_ours ? solution.voltages[here] : 0, {}};

  const Vector centre = mesh.centre(own), offset = point - centre;
  int blocked = 0;  // A bit for each axis along which metal lies between the point and its own centre.
  for (int axis = 0; axis < D; ++axis) {
    side[axis] = offset[axis] < 0 ? -1 : 1;
    if (medium.walk(own, point, axis, centre[axis]).metal != 0) blocked |= 1 << axis;
  }

  Reading mean{}, nearest{is_ours ? solution.potential(own) : 0, {}};
  bool uniform = true;
  double best = -1;
  VOLTGRID_ROLLED
  for (int corner = 0; corner < 1 << D; ++corner) {
    int step[3] = {};
    double weight = 1;
    Vector from_corner{};
    for (int axis = 0; axis < D; ++axis) {
      step[axis] = (corner >> axis & 1) * side[axis];
      from_corner[axis] = offset[axis] - step[axis] * mesh.step[axis];
      weight *= 1 - Kokkos::abs(from_corner[axis]) / mesh.step[axis];
    }
    const Cell cell = mesh.layout.moved(own, step[0], step[1], step[2]);
    uniform = uniform && medium.is_free(cell) && medium.labels[cell.at] == medium.region(own);
    if (!medium.is_free(cell)) continue;
    const auto [potential, field] =
        mesh.layout.owns(cell) ? Reading{solution.x[cell.at], solution.local(cell).field} : Reading{};
    mean.potential += weight * potential;
    for (int axis = 0; axis < D; ++axis) mean.field[axis] += weight * field[axis];
    const double merit = weight + ((corner & blocked) == blocked ? 2 : 0);
    if (merit > best) nearest = {potential - field.dot(from_corner), field};
    best = Kokkos::max(best, merit);
  }
  if (uniform) return mean;
  // On the axis the radial field vanishes, and the first cell's falls off towards it.
  if (mesh.axisymmetric && own.y == 0 && offset[1] < 0) {
    nearest.potential += nearest.field[1] * offset[1] * (0.5 - point[1] / mesh.step[1]);
    nearest.field[1] *= point[1] / centre[1];
  }
  return nearest;
}

template <int D>
void read_all(const grid::Space& space, const Solution<D>& solution, Index count, Reading* readings) {
  grid::for_each_index(
      space, "voltgrid::physics::probe", count,
      KOKKOS_LAMBDA(Index i) { readings[i] = read_at(solution, readings[i].field); });
}

}  // namespace

std::vector<Sample> probe(const Model& model, const double* x, std::span<const Point> points) {
  const Mesh& mesh = model.medium.mesh;
  std::vector<Reading> readings;  // Each holds its point until it is read.
  for (const Point& point : points) {
    Vector place = mesh.from_metres(point);
    for (int axis = 0; axis < mesh.layout.dimensions; ++axis) {
      const double length = mesh.layout.cells[axis] * mesh.step[axis];
      if (!(place[axis] >= -1e-6 && place[axis] <= length + 1e-6)) {
        std::ostringstream message;
        message << "a probe at " << "xyz"[axis] << " = " << point[axis]
                << " m is outside the domain, which runs from " << mesh.origin[axis] << " to "
                << mesh.origin[axis] + length * mesh.metres << " m";
        throw InputError(message.str());
      }
      place[axis] = std::clamp(place[axis], 0.0, length);
    }
    readings.push_back({0, place});
  }

  const Index count = std::ssize(readings);
  auto* on_device = model.workspace.scratch<Reading>(count);
  model.workspace.copy_in(on_device, readings.data(), count * sizeof(Reading));
  solver::with_dimensions(mesh.layout, [&]<int D>() {
    read_all(model.workspace.space, Solution<D>(model, x), count, on_device);
  });
  grid::add_up_on_device(model.workspace, reinterpret_cast<double*>(on_device),
                         count * Index{sizeof(Reading) / sizeof(double)});
  std::vector<Sample> samples;
  for (const auto& [potential, field] : model.workspace.download(on_device, count))
    samples.push_back({potential, {field[0] / mesh.metres, field[1] / mesh.metres, field[2] / mesh.metres}});
  return samples;
}

}  // namespace voltgrid::physics
