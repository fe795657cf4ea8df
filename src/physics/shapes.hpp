// Shapes as kernels see them, in the lengths of a Mesh.
#pragma once

#include <cstdint>
#include <vector>

#include "grid/workspace.hpp"
#include "physics/mesh.hpp"

namespace voltgrid::physics {

/// Each shape is a program in postfix order, which computes a signed distance.
struct Shapes {
  struct Instruction {
    enum Kind { Ball, Box, Cylinder, Polygon, Union, Intersection, Complement };
    Kind kind;
    Vector a, b;            ///< A centre; two corners; or one end and a unit axis.
    double radius, length;  ///< Of a ball or a cylinder.
    int first, count;       ///< A polygon's corners.
  };

  /// The shapes that come near a tile of cells, in order.
  struct Nearby {
    const int *first, *last;
    KOKKOS_FORCEINLINE_FUNCTION const int* begin() const { return first; }
    KOKKOS_FORCEINLINE_FUNCTION const int* end() const { return last; }
  };

  static constexpr int tile = 16;

  int count = 0;
  const int* starts = nullptr;  ///< Of each shape's instructions.
  const Instruction* instructions = nullptr;
  const Vector* corners = nullptr;
  /// Every primitive is grown by this, so a box of no thickness exists and coincident faces leave no sliver.
  double margin = 0;
  /// Along each axis: the grid's tiles, and those that are listed, which may run on from the last to the
  /// first.
  int all_tiles[3] = {}, first_tile[3] = {}, tiles[3] = {};
  const int *tile_starts = nullptr, *in_tiles = nullptr;

  Shapes() = default;
  Shapes(grid::Workspace& workspace, const Mesh& mesh, const std::vector<const Shape*>& shapes);

  KOKKOS_FORCEINLINE_FUNCTION int listed_tile(int axis, int cell) const {
    const int i = cell / tile - first_tile[axis];
    return i < 0 ? i + all_tiles[axis] : i;
  }

  /// For this rank's cells and their ghosts.
  KOKKOS_FORCEINLINE_FUNCTION Nearby near(const Cell& cell) const {
    if (count == 0) return {nullptr, nullptr};
    const Index i =
        cell.x / tile + tiles[0] * (listed_tile(1, cell.y) + Index{tiles[1]} * listed_tile(2, cell.z));
    return {in_tiles + tile_starts[i], in_tiles + tile_starts[i + 1]};
  }

  /// Negative inside. The surface is at least that far away.
  [[gnu::noinline]] KOKKOS_FUNCTION double distance(int shape, const Vector& p) const {
    double top = 0, below[max_shape_depth + 2];
    int size = 0;
    for (const Instruction* i = instructions + starts[shape]; i != instructions + starts[shape + 1]; ++i) {
      if (i->kind == Instruction::Complement) {
        top = -top;
      } else if (i->kind == Instruction::Union) {
        top = Kokkos::min(top, below[--size]);
      } else if (i->kind == Instruction::Intersection) {
        top = Kokkos::max(top, below[--size]);
      } else {
        below[size++] = top;
        top = distance_to(*i, p);
      }
    }
    return top;
  }

  /// False if no surface within `reach` of p is parallel to the axis. Far cheaper than tracing to find out.
  KOKKOS_INLINE_FUNCTION bool may_run_along(int shape, const Vector& p, int axis, double reach) const {
    for (const Instruction* i = instructions + starts[shape]; i != instructions + starts[shape + 1]; ++i) {
      bool parallel = i->kind == Instruction::Box || i->kind == Instruction::Polygon;
      if (i->kind == Instruction::Cylinder) {
        const double cosine = Kokkos::abs(i->b[axis]), along = (p - i->a).dot(i->b);
        const double to_end = Kokkos::min(Kokkos::abs(along), Kokkos::abs(along - i->length));
        parallel = cosine > 1 - 1e-6 || (cosine < 1e-6 && to_end <= reach);
      }
      if (parallel && Kokkos::abs(distance_to(*i, p)) <= reach) return true;
    }
    return false;
  }

  /// Divides the line through p along an axis, from one coordinate to another, wherever a surface may cross
  /// it. Calls visit(midpoint, length) for each piece in turn, until that returns false.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void trace(const Nearby& shapes, const Vector& p, int axis, double from, double to,
                                    const Visit& visit) const {
    const double sign = to > from ? 1 : -1;
    for (double at = from * sign, end = to * sign; at < end;) {
      double next = end;
      for (const int shape : shapes) next = next_crossing(shape, p, axis, sign, at + margin / 4, next);
      if (end - next < margin / 4) next = end;
      if (!visit(p.with(axis, sign * (at + next) / 2), next - at)) return;
      at = next;
    }
  }

 private:
  KOKKOS_INLINE_FUNCTION double distance_to(const Instruction& primitive, const Vector& p) const {
    const Vector from_a = p - primitive.a;
    if (primitive.kind == Instruction::Ball) return Kokkos::sqrt(from_a.dot(from_a)) - primitive.radius;
    if (primitive.kind == Instruction::Box) {
      double outside = Kokkos::Experimental::finite_min_v<double>;
      for (int axis = 0; axis < 3; ++axis)
        outside = Kokkos::max(outside, Kokkos::max(-from_a[axis], p[axis] - primitive.b[axis]));
      return outside;
    }
    if (primitive.kind == Instruction::Cylinder) {
      const double along = from_a.dot(primitive.b);
      const Vector radial = across(from_a, primitive.b);
      return Kokkos::max(Kokkos::sqrt(radial.dot(radial)) - primitive.radius,
                         Kokkos::max(-along, along - primitive.length));
    }
    double nearest = Kokkos::Experimental::finite_max_v<double>;
    bool inside = false;
    for (int k = 0, last = primitive.count - 1; k < primitive.count; last = k++) {
      const Vector &a = corners[primitive.first + last], &b = corners[primitive.first + k];
      const Vector edge = b - a, offset = p.with(2, 0) - a;
      const double share =
          edge.dot(edge) > 0 ? Kokkos::clamp(offset.dot(edge) / edge.dot(edge), 0.0, 1.0) : 0;
      const Vector gap{{offset[0] - share * edge[0], offset[1] - share * edge[1], 0}};
      nearest = Kokkos::min(nearest, gap.dot(gap));
      if ((a[1] > p[1]) != (b[1] > p[1]) && offset[0] < edge[0] * offset[1] / edge[1]) inside = !inside;
    }
    return (inside ? -1 : 1) * Kokkos::sqrt(nearest) - margin;
  }

  /// The part of v at right angles to a unit vector.
  KOKKOS_FORCEINLINE_FUNCTION static Vector across(const Vector& v, const Vector& unit) {
    const double along = v.dot(unit);
    return {{v[0] - along * unit[0], v[1] - along * unit[1], v[2] - along * unit[2]}};
  }

  /// The least sign * coordinate between `after` and `before` where the line meets a primitive's surface or
  /// its continuation; else `before`. The crossings do not depend on where along the line p is.
  [[gnu::noinline]] KOKKOS_FUNCTION double next_crossing(int shape, const Vector& p, int axis, double sign,
                                                         double after, double before) const {
    const auto consider = [&](double coordinate) {
      if (sign * coordinate > after && sign * coordinate < before) before = sign * coordinate;
    };
    const auto consider_round = [&](const Instruction& primitive, const Vector& start,
                                    const Vector& direction) {
      const double a = direction.dot(direction), b = start.dot(direction);
      const double discriminant = b * b - a * (start.dot(start) - primitive.radius * primitive.radius);
      if (a < 1e-24 || discriminant < 0) return;
      consider(primitive.a[axis] + (-b - Kokkos::sqrt(discriminant)) / a);
      consider(primitive.a[axis] + (-b + Kokkos::sqrt(discriminant)) / a);
    };
    const Vector direction = Vector{}.with(axis, 1);
    for (const Instruction* i = instructions + starts[shape]; i != instructions + starts[shape + 1]; ++i) {
      const Vector start = (p - i->a).with(axis, 0);
      if (i->kind == Instruction::Ball) {
        consider_round(*i, start, direction);
      } else if (i->kind == Instruction::Box) {
        consider(i->a[axis]);
        consider(i->b[axis]);
      } else if (i->kind == Instruction::Cylinder) {
        consider_round(*i, across(start, i->b), across(direction, i->b));
        if (i->b[axis] == 0) continue;
        consider(i->a[axis] - start.dot(i->b) / i->b[axis]);
        consider(i->a[axis] + (i->length - start.dot(i->b)) / i->b[axis]);
      } else if (i->kind == Instruction::Polygon && axis < 2) {
        const int other = 1 - axis;
        for (int k = 0, last = i->count - 1; k < i->count; last = k++) {
          const Vector &a = corners[i->first + last], &b = corners[i->first + k];
          if (Kokkos::abs(a[other] - p[other]) <= margin) consider(a[axis]);
          if ((a[other] > p[other]) != (b[other] > p[other]))
            consider(a[axis] + (b[axis] - a[axis]) * (p[other] - a[other]) / (b[other] - a[other]));
        }
      }
    }
    return before;
  }
};

/// The mean of value(point) along one edge length of a cell, through p. In r-z it is weighted by the radius.
template <class Value>
KOKKOS_INLINE_FUNCTION double mean_along(const Mesh& mesh, const Shapes& shapes, const Cell& cell,
                                         const Vector& p, int axis, const Value& value) {
  double sum = 0, total = 0;
  shapes.trace(shapes.near(cell), p, axis, mesh.place(cell, 2 * axis), mesh.place(cell, 2 * axis + 1),
               [&](const Vector& point, double length) {
                 const double weight = mesh.axisymmetric ? length * point[1] : length;
                 sum += weight * value(point);
                 total += weight;
                 return true;
               });
  return sum / total;
}

/// The mean of value(point) over evenly spaced points across a cell along an axis, through p.
template <class Value>
KOKKOS_INLINE_FUNCTION double mean_of_samples(const Mesh& mesh, const Cell& cell, const Vector& p, int axis,
                                              const Value& value) {
  constexpr int samples = 8;
  double sum = 0, total = 0;
  VOLTGRID_ROLLED
  for (int i = 0; i < samples; ++i) {
    const Vector point = p.with(axis, mesh.place(cell, 2 * axis) + (i + 0.5) / samples * mesh.step[axis]);
    const double weight = mesh.axisymmetric && axis == 1 ? point[1] : 1;
    sum += weight * value(point);
    total += weight;
  }
  return sum / total;
}

}  // namespace voltgrid::physics
