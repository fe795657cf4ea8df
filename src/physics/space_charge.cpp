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

/// The density that is stored in the layout, plus that of the shapes. Marks in `felt` those that reach a
/// cell.
struct WithShapes {
  const double* stored;
  const Shapes* shapes;
  const double* densities;
  int* felt;

  KOKKOS_INLINE_FUNCTION double operator()(const Mesh& mesh, const Cell& cell) const {
    double density = stored[cell.at];
    for (const int shape : shapes->near(cell)) {
      const double distance = shapes->distance(shape, mesh.centre(cell));
      if (distance > mesh.reach()) continue;
      const double share = distance < -mesh.reach() ? 1 : share_inside(mesh, *shapes, shape, cell);
      density += share * densities[shape];
      if (share > 1e-7 && Kokkos::atomic_load(felt + shape) == 0) Kokkos::atomic_store(felt + shape, 1);
    }
    return density;
  }
};

struct Unpadded {
  const double* densities;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(const Mesh& mesh, const Cell& cell) const {
    return densities[mesh.layout.unpadded(cell)];
  }
};

/// Turns the densities of the cells that are not metal into terms of b. Returns their sum, the sum of their
/// magnitudes and their number.
template <class Density>
grid::Terms<3> integrate(const Model& model, const Density& density, double* sources) {
  using Part = grid::Terms<3>;
  const Medium* medium = model.device_medium;
  const double factor = model.medium.mesh.metres * model.medium.mesh.metres / vacuum_permittivity;
  return grid::reduce<1, Part>(
      model.workspace.space, "voltgrid::physics::space_charge", model.layout(),
      KOKKOS_LAMBDA(const Cell& cell) {
        const bool is_free = !medium->is_metal(medium->region(cell));
        const double charge = is_free ? density(medium->mesh, cell) * medium->mesh.volume(cell) * factor : 0;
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
  grid::Workspace& workspace = model.workspace;
  const bool has_none = problem.charge_density.empty() && problem.charged_shapes.empty();
  if (grid::sum_over(workspace.ranks, has_none ? 0 : 1) == 0) return;
  double* sources = workspace.reserve(memory_, model.layout().size());
  if (!problem.charge_density.empty())
    upload_cells(workspace, model.layout(), problem.charge_density, sources);

  std::vector<const Shape*> shapes;
  std::vector<double> densities;
  for (const ChargedShape& charged : problem.charged_shapes) {
    shapes.push_back(&charged.shape);
    densities.push_back(charged.density);
  }
  int* felt = workspace.take<int>(std::ssize(shapes) + 1);
  const Shapes* on_device = workspace.upload(std::vector{Shapes(workspace, model.medium.mesh, shapes)});
  const auto total =
      integrate(model, WithShapes{sources, on_device, workspace.upload(densities), felt}, sources);
  const std::vector<bool> was_felt = grid::set_on_any_rank(workspace, felt, std::ssize(shapes));
  if (const auto unfelt = std::ranges::find(was_felt, false); unfelt != was_felt.end())
    throw InputError("charged shape number " + std::to_string(unfelt - was_felt.begin() + 1) +
                     " holds no charge: it lies outside the domain or inside metal, or has no volume");
  adopt(total, !shapes.empty());
}

void SpaceCharge::replace(const double* densities) {
  double* sources = model_.workspace.reserve(memory_, model_.layout().size());
  adopt(integrate(model_, Unpadded{densities}, sources), false);
}

void SpaceCharge::adopt(const grid::Terms<3>& total, bool has_shapes) {
  sources_ = nullptr;
  sum_ = magnitude_ = 0;
  imbalance_allowed_ = 1e-12;
  if (total[1] == 0) return;
  if (!(total[1] > 1e-100 && total[1] < 1e100))
    throw InputError("the charge density is not a number, or is too large or too small to compute with");
  sources_ = memory_.data;
  sum_ = total[0];
  magnitude_ = total[1];
  cells_ = total[2];
  // Shapes are integrated numerically, and arrays may have been stored in single precision.
  imbalance_allowed_ = has_shapes ? 1e-3 : 1e-6;
}

void SpaceCharge::neutralise(double on_conductors, double magnitude_on_conductors) {
  const double net = sum_ + on_conductors;
  if (std::abs(net) > imbalance_allowed_ * (magnitude_ + magnitude_on_conductors)) {
    const Mesh& mesh = model_.medium.mesh;
    std::ostringstream message;
    message << "the net charge is " << net * mesh.farads()
            << (mesh.layout.dimensions == 2 && !mesh.axisymmetric ? " C/m" : " C")
            << ", and there is no fixed potential for its field lines to end on: make the charge neutral, or "
               "give a side or an electrode a voltage";
    throw InputError(message.str());
  }
  if (sources_ == nullptr || net == 0) return;
  add_to_free_cells(model_, sources_, -net / cells_);
  sum_ = -on_conductors;
}

}  // namespace voltgrid::physics
