// From materials to conductances: the discretisation.
#pragma once

#include "physics/shapes.hpp"

namespace voltgrid::physics {

/// A link from a cell's centre across one face. It ends on the next cell's centre, or on a conductor.
/// Conductors are numbered from 1: the electrodes, the six sides, then infinity.
struct Link {
  double g = 0;
  Region conductor = 0;
  std::uint8_t face = 0;
};

/// Far away the potential falls like the product of the distances to the ground planes, over r^power.
struct FarField {
  Vector centre{};
  double power = 1;
  bool plane_across[3] = {false, false, false};

  /// -(dV/dn) / V at a point of a side.
  KOKKOS_INLINE_FUNCTION double decay(const Vector& point, int face) const {
    const Vector r = point - centre;
    const double along = r[face / 2];
    return (face % 2 * 2 - 1) * (power * along / r.dot(r) - (plane_across[face / 2] ? 1 / along : 0));
  }
};

struct Medium {
  /// Set in the label of a cell that needs more than its label: a shape's surface may pass through it.
  static constexpr Region intricate = 0x8000;
  /// A link is at least this share of a cell long, which bounds its conductance.
  static constexpr double shortest_link = 1e-4;

  Mesh mesh;
  bool centred = false;  ///< Surface::Center
  int electrodes = 0;
  Side::Kind sides[6] = {};
  FarField far;
  const Region* picture = nullptr;      ///< What lies under the shapes.
  Region* labels = nullptr;             ///< What lies at each cell's centre.
  const double* resistivity = nullptr;  ///< 1 / permittivity, by region.
  Shapes shapes;                        ///< In rising order of precedence.
  const Region* shape_regions = nullptr;
  bool has_dielectric_shapes = false;

  KOKKOS_FORCEINLINE_FUNCTION Region side_conductor(int face) const { return electrodes + 1 + face; }
  KOKKOS_FORCEINLINE_FUNCTION Region infinity() const { return electrodes + 7; }

  KOKKOS_FORCEINLINE_FUNCTION static Region region_of(Region label) { return label & (intricate - 1); }
  KOKKOS_FORCEINLINE_FUNCTION Region region(const Cell& cell) const { return region_of(labels[cell.at]); }
  KOKKOS_FORCEINLINE_FUNCTION bool is_intricate(const Cell& cell) const {
    return labels[cell.at] >= intricate;
  }
  KOKKOS_FORCEINLINE_FUNCTION bool is_metal(Region r) const { return r != 0 && r <= electrodes; }
  KOKKOS_FORCEINLINE_FUNCTION bool is_free(const Cell& cell) const {
    return mesh.layout.contains(cell) && !is_metal(region(cell));
  }

  /// Metal wins over dielectric, and a later entry over an earlier one.
  KOKKOS_FORCEINLINE_FUNCTION Region winner(Region a, Region b) const {
    return is_metal(a) != is_metal(b) ? (is_metal(a) ? a : b) : a > b ? a : b;
  }

  /// At a point of a cell; without `metal`, what would be there if no shape were metal.
  KOKKOS_INLINE_FUNCTION Region region_at(const Cell& cell, const Vector& point, bool metal = true) const {
    Region result = region_of(picture[cell.at]);
    for (const int shape : shapes.near(cell))
      if ((metal || !is_metal(shape_regions[shape])) && shapes.distance(shape, point) < 0)
        result = winner(result, shape_regions[shape]);
    return result;
  }

  /// A stretch of a link, up to the first metal.
  struct Stretch {
    double length, resistance;
    Region metal;
  };

  /// From the centre of a cell to a face or, if `inwards`, the other way.
  KOKKOS_FORCEINLINE_FUNCTION Stretch half_link(const Cell& cell, int face, bool inwards) const {
    const Region label = labels[cell.at];
    if (label >= intricate) return traced_half_link(cell, face, inwards);
    if (is_metal(label)) return {0, 0, label};
    const double length = mesh.step[face / 2] / 2;
    return {length, length * resistivity[label], 0};
  }

  /// Along an axis from a point of a cell to a coordinate in it. Permittivity is averaged harmonically.
  [[gnu::noinline]] KOKKOS_FUNCTION Stretch walk(const Cell& cell, const Vector& from, int axis,
                                                 double to) const {
    Stretch stretch{0, 0, 0};
    shapes.trace(shapes.near(cell), from, axis, from[axis], to, [&](const Vector& point, double length) {
      const Region here = region_at(cell, point);
      if (is_metal(here)) {
        stretch.metal = here;
        return false;
      }
      stretch.length += length;
      stretch.resistance += length * resistivity[here];
      return true;
    });
    return stretch;
  }

  /// Of a cell that is not metal.
  KOKKOS_FORCEINLINE_FUNCTION Link link(const Cell& cell, int face) const {
    const auto face_number = static_cast<std::uint8_t>(face);
    const double area = mesh.area(cell, face);
    const Stretch own = half_link(cell, face, false);
    const auto ending_on = [&](Region conductor, double resistance) {
      const double least = shortest_link * mesh.step[face / 2] * resistivity[region(cell)];
      return area > 0 ? Link{area / Kokkos::max(resistance, least), conductor, face_number} : Link{};
    };
    if (own.metal != 0) return ending_on(own.metal, own.resistance);

    const Cell next = mesh.layout.across(cell, face);
    if (!mesh.layout.contains(next)) {
      if (sides[face] == Side::Kind::Fixed)
        return ending_on(side_conductor(face), own.resistance * (centred ? 2 : 1));
      if (sides[face] != Side::Kind::Open) return {};
      const double decay = far.decay(mesh.centre(cell).with(face / 2, mesh.place(cell, face)), face);
      return {area * decay / Kokkos::max(1 + decay * own.resistance, 0.5), infinity(), face_number};
    }

    const Stretch other = half_link(next, face ^ 1, true);
    if (other.metal == 0)
      return {next.at == cell.at ? 0 : area / (own.resistance + other.resistance), 0, face_number};
    const bool to_centre = centred && is_metal(region_of(picture[next.at]));
    return ending_on(other.metal, own.resistance + (to_centre ? own.resistance : other.resistance));
  }

 private:
  [[gnu::noinline]] KOKKOS_FUNCTION Stretch traced_half_link(const Cell& cell, int face, bool inwards) const {
    const int axis = face / 2;
    const Vector centre = mesh.centre(cell), edge = centre.with(axis, mesh.place(cell, face));
    Stretch stretch = walk(cell, inwards ? edge : centre, axis, (inwards ? centre : edge)[axis]);
    if (stretch.metal == 0 && is_metal(region(cell))) stretch.metal = region(cell);
    bool interface_may_be_parallel = false;
    for (const int shape : shapes.near(cell))
      interface_may_be_parallel |=
          !is_metal(shape_regions[shape]) && shapes.may_run_along(shape, centre, axis, mesh.reach());
    if (!interface_may_be_parallel || stretch.length == 0) return stretch;

    const double here = 1 / resistivity[region_at(cell, centre, false)];
    if (Kokkos::abs(stretch.length / stretch.resistance - here) > 1e-6 * here) return stretch;
    const double length = (edge - centre)[axis];
    const double mean = mean_across(cell, centre.with(axis, centre[axis] + 0.01 * length),
                                    centre.with(axis, centre[axis] + 0.99 * length), axis, here);
    if (mean != here) stretch.resistance = stretch.length / mean;
    return stretch;
  }

  /// The mean permittivity over a cell's cross-section at right angles to an axis, if it is the same through
  /// p and through q: the interface is then parallel to the axis. Otherwise, that of the link itself, `here`.
  KOKKOS_INLINE_FUNCTION double mean_across(const Cell& cell, const Vector& p, const Vector& q, int axis,
                                            double here) const {
    const auto differ = [](double a, double b) { return Kokkos::abs(a - b) > 1e-9 * a; };
    // Lines that cross the interface find it exactly, so they run along the axis where more changes.
    const int dimensions = mesh.layout.dimensions;
    int along = -1;
    double mean = here;
    VOLTGRID_ROLLED
    for (int turn = 1; turn < dimensions; ++turn) {
      const int other = (axis + turn) % dimensions;
      const double on_line = mean_on_line(cell, p, other);
      if (differ(on_line, mean_on_line(cell, q, other))) return here;
      if (Kokkos::abs(on_line - here) <= Kokkos::abs(mean - here) + 1e-12 * here) continue;
      mean = on_line;
      along = other;
    }
    if (along < 0 || dimensions == 2) return mean;

    const auto on_plane = [&](const Vector& through) {
      return mean_of_samples(mesh, cell, through, 3 - axis - along,
                             [&](const Vector& point) { return mean_on_line(cell, point, along); });
    };
    mean = on_plane(p);
    return differ(mean, on_plane(q)) ? here : mean;
  }

  [[gnu::noinline]] KOKKOS_FUNCTION double mean_on_line(const Cell& cell, const Vector& p, int axis) const {
    return mean_along(mesh, shapes, cell, p, axis,
                      [&](const Vector& point) { return 1 / resistivity[region_at(cell, point, false)]; });
  }
};

}  // namespace voltgrid::physics
