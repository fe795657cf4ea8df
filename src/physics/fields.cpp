#include "physics/fields.hpp"

#include <cmath>

#include "physics/solution.hpp"
#include "physics/window.hpp"
#include "solver/equations.hpp"

namespace voltgrid::physics {
namespace {

using solver::with_dimensions;

struct Totals {
  double energy, largest_square;
  Cell place;

  KOKKOS_FORCEINLINE_FUNCTION static Totals none() { return {0, -1, {0, 0, 0, 0}}; }
  KOKKOS_FORCEINLINE_FUNCTION Totals total() const { return *this; }
  KOKKOS_FORCEINLINE_FUNCTION void add(const Totals& other) {
    energy += other.energy;
    if (other.largest_square < largest_square) return;
    const Cell& rival = other.place;
    const bool is_earlier = rival.z != place.z   ? rival.z < place.z
                            : rival.y != place.y ? rival.y < place.y
                                                 : rival.x < place.x;
    if (other.largest_square > largest_square || is_earlier) place = rival;
    largest_square = other.largest_square;
  }
};

template <int D>
Totals totals_of(const grid::Space& space, const Solution<D>& solution) {
  return grid::reduce<1, Totals>(
      space, "voltgrid::physics::field_totals", solution.mesh.layout, KOKKOS_LAMBDA(const Cell& cell) {
        const auto local = solution.local(cell);
        return Totals{local.energy, local.field.dot(local.field), cell};
      });
}

template <int D>
void field_in(const grid::Space& space, const Solution<D>& solution, const grid::Layout& window,
              double* field) {
  const double per_metre = 1 / solution.mesh.metres;
  grid::for_each<1>(
      space, "voltgrid::physics::read_field", window, KOKKOS_LAMBDA(const Cell& cell) {
        const Vector value = solution.local(cell).field;
        for (int axis = 0; axis < D; ++axis)
          field[window.unpadded(cell) * D + axis] = value[axis] * per_metre;
      });
}

template <int D>
void potential_in(const grid::Space& space, const Solution<D>& solution, const grid::Layout& window,
                  double* potential) {
  grid::for_each<1>(
      space, "voltgrid::physics::read_potential", window,
      KOKKOS_LAMBDA(const Cell& cell) { potential[window.unpadded(cell)] = solution.potential(cell); });
}

void write_regions(const grid::Space& space, const Region* labels, const grid::Layout& window,
                   Region* regions) {
  grid::for_each<1>(
      space, "voltgrid::physics::read_regions", window, KOKKOS_LAMBDA(const Cell& cell) {
        regions[window.unpadded(cell)] = Medium::region_of(labels[cell.at]);
      });
}

}  // namespace

void check_array(const Model& model, Layers layers, std::size_t size, int per_cell, const std::string& what) {
  const grid::Layout& layout = model.layout();
  const Layers own = layers_of(layout);
  if (layers.first < own.first || layers.count < 1 || layers.count > own.first + own.count - layers.first)
    throw InputError(std::string("the layers to read are not all in ") +
                     (layout.halo != nullptr ? "this rank's block" : "the grid"));
  const Index need = window_of(layout, layers).block().cell_count() * per_cell;
  if (static_cast<Index>(size) != need)
    throw InputError("the array for the " + what + " has " + std::to_string(size) +
                     " entries, and the grid needs " + std::to_string(need));
}

FieldTotals field_totals(const Model& model, const double* x) {
  const Mesh& mesh = model.medium.mesh;
  const Totals totals = with_dimensions(
      mesh.layout, [&]<int D>() { return totals_of(model.workspace.space, Solution<D>(model, x)); });
  return {totals.energy * mesh.farads(), std::sqrt(totals.largest_square) / mesh.metres,
          mesh.to_metres(mesh.centre(totals.place))};
}

void write_potential(const Model& model, const double* x, Layers layers, double* potential) {
  with_dimensions(model.layout(), [&]<int D>() {
    potential_in(model.workspace.space, Solution<D>(model, x), window_of(model.layout(), layers), potential);
  });
}

void write_field(const Model& model, const double* x, Layers layers, double* field) {
  with_dimensions(model.layout(), [&]<int D>() {
    field_in(model.workspace.space, Solution<D>(model, x), window_of(model.layout(), layers), field);
  });
}

void read_potential(const Model& model, const double* x, Layers layers, std::span<double> potential) {
  check_array(model, layers, potential.size(), 1, "potential");
  model.workspace.fetch(potential, [&](double* out) { write_potential(model, x, layers, out); });
}

void read_field(const Model& model, const double* x, Layers layers, std::span<double> field) {
  check_array(model, layers, field.size(), model.layout().dimensions, "field");
  model.workspace.fetch(field, [&](double* out) { write_field(model, x, layers, out); });
}

void read_regions(const Model& model, Layers layers, std::span<Region> regions) {
  check_array(model, layers, regions.size(), 1, "regions");
  model.workspace.fetch(regions, [&](Region* out) {
    write_regions(model.workspace.space, model.medium.labels, window_of(model.layout(), layers), out);
  });
}

}  // namespace voltgrid::physics
