#include "physics/space_charge.hpp"

#include <cmath>
#include <sstream>

#include "physics/window.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::physics {
namespace {

/// The share of a cell's volume inside a shape whose surface is near: exact along the axis where the distance
/// changes fastest, and sampled along the others.
KOKKOS_INLINE_FUNCTION double share_inside(const Mesh& mesh, const Shapes& shapes, int shape,
                                           const Cell& cell) {
  const int dimensions = mesh.layout.dimensions;
  const Vector centre = mesh.centre(cell);
  int along = 0;
  double steepest = -1;
  for (int axis = 0; axis < dimensions; ++axis) {
    double change = 0;
    for (int face = 2 * axis; face < 2 * axis + 2; ++face)
      change += Kokkos::abs(shapes.distance(shape, centre.with(axis, mesh.place(cell, face))) -
                            shapes.distance(shape, centre));
    if (change > steepest) along = axis;
    steepest = Kokkos::max(steepest, change);
  }
  const auto on_line = [&](const Vector& p) {
    return mean_along(mesh, shapes, cell, p, along,
                      [&](const Vector& point) { return shapes.distance(shape, point) < 0 ? 1.0 : 0.0; });
  };
  return mean_of_samples(mesh, cell, centre, (along + 1) % dimensions, [&](const Vector& p) {
    return dimensions == 2 ? on_line(p) : mean_of_samples(mesh, cell, p, (along + 2) % 3, on_line);
  });
}

/// Adds the shapes' densities, and turns densities into terms of b. Returns their sum, the sum of their
/// magnitudes and the number of cells that are not metal. Marks the shapes that reach such a cell in `felt`.
grid::Terms<3> integrate(const Model& model, const Shapes* shapes, const double* densities, int* felt,
                         double* sources) {
  using Part = grid::Terms<3>;
  const Medium* medium = model.device_medium;
  return grid::reduce<1, Part>(
      model.workspace.space, "voltgrid::physics::space_charge", model.layout(),
      KOKKOS_LAMBDA(const Cell& cell) {
        const Mesh& mesh = medium->mesh;
        const bool is_free = medium->is_free(cell);
        double density = is_free ? sources[cell.at] : 0;
        for (const int shape : shapes->near(cell)) {
          const double distance = is_free ? shapes->distance(shape, mesh.centre(cell)) : 2 * mesh.reach();
          if (distance > mesh.reach()) continue;
          const double share = distance < -mesh.reach() ? 1 : share_inside(mesh, *shapes, shape, cell);
          density += share * densities[shape];
          if (share > 1e-7 && Kokkos::atomic_load(felt + shape) == 0) Kokkos::atomic_store(felt + shape, 1);
        }
        const double charge = density * mesh.volume(cell) * (mesh.metres * mesh.metres / vacuum_permittivity);
        sources[cell.at] = charge;
        return Part{{{{charge}}, {{Kokkos::abs(charge)}}, {{is_free ? 1.0 : 0.0}}}};
      });
}

void add_to_free_cells(const Model& model, double* sources, double amount) {
  const Medium* medium = model.device_medium;
  grid::for_each<1>(
      model.workspace.space, "voltgrid::physics::neutralise", model.layout(),
      KOKKOS_LAMBDA(const Cell& cell) {
        if (medium->is_free(cell)) sources[cell.at] += amount;
      });
}

}  // namespace

SpaceCharge::SpaceCharge(const Model& model, const Problem& problem) : model_(model) {
  if (problem.charge_density.empty() && problem.charged_shapes.empty()) return;
  grid::Workspace& workspace = model.workspace;
  auto* sources = workspace.take<double>(model.layout().size());
  if (!problem.charge_density.empty())
    upload_cells(workspace, model.layout(), problem.charge_density, sources);

  std::vector<const Shape*> shapes;
  std::vector<double> densities;
  for (const ChargedShape& charged : problem.charged_shapes) {
    shapes.push_back(&charged.shape);
    densities.push_back(charged.density);
  }
  int* felt = workspace.take<int>(std::ssize(shapes) + 1);
  const auto total =
      integrate(model, workspace.upload(std::vector{Shapes(workspace, model.medium.mesh, shapes)}),
                workspace.upload(densities), felt, sources);
  const std::vector<int> was_felt = workspace.download(felt, std::ssize(shapes));
  if (const auto unfelt = std::ranges::find(was_felt, 0); unfelt != was_felt.end())
    throw InputError("charged shape number " + std::to_string(unfelt - was_felt.begin() + 1) +
                     " holds no charge: it lies outside the domain or inside metal, or has no volume");
  sum_ = total[0];
  magnitude_ = total[1];
  cells_ = total[2];
  if (magnitude_ == 0) return;
  if (!(magnitude_ > 1e-100 && magnitude_ < 1e100))
    throw InputError("the charge density is not a number, or is too large or too small to compute with");
  sources_ = sources;
  // Shapes are integrated numerically, and arrays may have been stored in single precision.
  imbalance_allowed_ = shapes.empty() ? 1e-6 : 1e-3;
}

void SpaceCharge::neutralise(double on_conductors, double magnitude_on_conductors) {
  const double net = sum_ + on_conductors;
  if (std::abs(net) > imbalance_allowed_ * (magnitude_ + magnitude_on_conductors)) {
    const Mesh& mesh = model_.medium.mesh;
    std::ostringstream message;
    message << "the net charge is " << net * mesh.farads()
            << (mesh.layout.dimensions == 2 && !mesh.axisymmetric ? " C/m" : " C")
            << ", and there is no fixed potential for its field lines to end on: make the charge neutral, or "
               "give "
               "a side or an electrode a voltage";
    throw InputError(message.str());
  }
  if (sources_ == nullptr || net == 0) return;
  add_to_free_cells(model_, sources_, -net / cells_);
  sum_ = -on_conductors;
}

}  // namespace voltgrid::physics
