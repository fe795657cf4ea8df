#pragma once

#include <array>
#include <variant>
#include <vector>

namespace voltgrid {

/// A position or a vector: x, y, z. Lengths are in metres, and z is ignored in 2D and r-z.
using Point = std::array<double, 3>;

struct Shape;

/// A circle in 2D and r-z, a sphere in 3D.
struct Ball {
  Point center{};
  double radius = 0;
};

/// Aligned with the axes. Metal may have no thickness along one of them.
struct Box {
  Point min{}, max{};
};

/// Flat-ended; in 2D and r-z, the rectangle of that axis and half-width.
struct Cylinder {
  Point from{}, to{};
  double radius = 0;
};

/// Closed, in the x-y plane, filled by the even-odd rule; in 3D, the prism along all of z.
struct Polygon {
  std::vector<Point> points;
};

struct Combination {
  /// A difference is the first shape less all the others.
  enum class Kind { Union, Intersection, Difference };
  Kind kind = Kind::Union;
  std::vector<Shape> shapes;
};

struct Shape {
  std::variant<Ball, Box, Cylinder, Polygon, Combination> form;
  bool invert = false;  ///< Take the outside.
};

/// How deep combinations may nest.
inline constexpr int max_shape_depth = 16;

}  // namespace voltgrid
