#pragma once

#include "physics/model.hpp"

namespace voltgrid::physics {

/// A solved model, as kernels read it.
template <int D>
struct Solution {
  Mesh mesh;
  const Medium* medium;
  typename solver::Star<D>::template Table<double> table;
  CutLinks cut;
  const double *x, *voltages;

  Solution(const Model& model, const double* values)
      : mesh(model.medium.mesh),
        medium(model.device_medium),
        table{model.system.catalog.slots, model.system.exact},
        cut(model.cut),
        x(values),
        voltages(model.voltages) {}

  KOKKOS_FORCEINLINE_FUNCTION double potential(const Cell& cell) const {
    const Region region = medium->region(cell);
    return medium->is_metal(region) ? voltages[region] : x[cell.at];
  }

  struct Local {
    Vector field;   ///< In volts per unit of length.
    double energy;  ///< Of its cut links and half of its others, in the units of b x.
  };

  /// The field is the mean of two faces' flux densities over the cell's permittivity, and zero in metal.
  KOKKOS_FORCEINLINE_FUNCTION Local local(const Cell& cell) const {
    const Region region = medium->region(cell);
    if (medium->is_metal(region)) return {};
    const double* entry = table.entry(cell.at);
    const double own = x[cell.at];
    double outflow[2 * D], energy = 0;
    VOLTGRID_UNROLL
    for (int face = 0; face < 2 * D; ++face) {
      const Index stride = face < 2 ? 1 : face < 4 ? mesh.layout.row_stride : mesh.layout.plane_stride;
      const double drop = own - x[cell.at + (face % 2 == 0 ? -stride : stride)];
      outflow[face] = entry[face * grid::run_length] * drop;
      energy += outflow[face] * drop / 4;
    }
    for (const Link& link : cut.of(cell.at)) {
      const double drop = own - voltages[link.conductor];
      energy += link.g * drop * drop / 2;
      VOLTGRID_UNROLL
      for (int face = 0; face < 2 * D; ++face) outflow[face] += face == link.face ? link.g * drop : 0;
    }

    Local result{{}, energy};
    const bool intricate = medium->has_dielectric_shapes && medium->is_intricate(cell);
    VOLTGRID_UNROLL
    for (int axis = 0; axis < D; ++axis) {
      const double low = mesh.area(cell, 2 * axis), high = mesh.area(cell, 2 * axis + 1);
      const double inflow = low > 0 ? -outflow[2 * axis] * (mesh.axisymmetric ? high / low : 1) : 0;
      result.field[axis] = (inflow + outflow[2 * axis + 1]) / (2 * high) *
                           (intricate ? mean_resistivity(cell, axis) : medium->resistivity[region]);
    }
    return result;
  }

  /// Where an interface cuts a cell, this makes the field the mean over the cell, as its links see it.
  KOKKOS_INLINE_FUNCTION double mean_resistivity(const Cell& cell, int axis) const {
    const Medium::Stretch low = medium->half_link(cell, 2 * axis, false);
    const Medium::Stretch high = medium->half_link(cell, 2 * axis + 1, false);
    const double length = low.length + high.length;
    return length > 0 ? (low.resistance + high.resistance) / length
                      : medium->resistivity[medium->region(cell)];
  }
};

}  // namespace voltgrid::physics
