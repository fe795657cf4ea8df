#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "voltgrid/ranks.hpp"
#include "voltgrid/shape.hpp"

namespace voltgrid {

inline constexpr double vacuum_permittivity = 8.8541878188e-12;  ///< F/m, CODATA 2022

/// What fills a cell: 0 is vacuum, 1 to E are the E electrodes, and the dielectrics follow.
using Region = std::uint16_t;
inline constexpr int max_regions = 32000;

/// A regular grid of cells. Arrays over it run x fastest, then y (upwards), then z.
struct Domain {
  int dimensions = 2;
  std::array<int, 3> cells{1, 1, 1};  ///< cells[2] is 1 in 2D.
  Point cell_size{1, 1, 1};
  Point origin{};             ///< The lower corner.
  bool axisymmetric = false;  ///< 2D only: x is the axis, y the radius, and origin[1] is 0.

  [[nodiscard]] std::int64_t cell_count() const { return std::int64_t{cells[0]} * cells[1] * cells[2]; }
};

/// Where a metal cell's surface, and a fixed side, lies: on the cell's edge or at its centre.
enum class Surface { Edge, Center };

struct Side {
  enum class Kind { Fixed, Insulating, Periodic, Open };
  Kind kind = Kind::Fixed;
  double voltage = 0;  ///< Of a fixed side.
};

/// In the order of Problem::sides.
inline constexpr std::array<const char*, 6> side_names{"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"};

struct Electrode {
  std::string name;
  double voltage = 0;
  std::optional<double> charge;  ///< If set, the conductor floats with this charge and `voltage` is unused.
  std::optional<Shape> shape;    ///< Metal besides the cells that Problem::regions gives it.
};

struct Dielectric {
  std::string name;
  double permittivity = 1;  ///< Relative.
  std::optional<Shape> shape;
};

struct ChargedShape {
  Shape shape;
  double density = 0;  ///< C/m³
};

/// div(eps grad V) = -rho, in SI units. Metal wins over dielectric, and a later entry over an earlier one.
struct Problem {
  Domain domain;
  Surface surface = Surface::Edge;
  std::array<Side, 6> sides{};  ///< In r-z, y_min is the axis and is ignored; in 2D, so are the z sides.
  std::vector<Electrode> electrodes;
  std::vector<Dielectric> dielectrics;
  std::vector<Region> regions;               ///< One per cell, or empty for vacuum under the shapes.
  std::vector<double> charge_density;        ///< C/m³, one per cell, or empty.
  std::vector<ChargedShape> charged_shapes;  ///< Added to charge_density.
  /// With several, `regions` and `charge_density` cover only block(); all else is the same on each.
  Ranks ranks{};

  [[nodiscard]] Block block() const { return block_of(domain.cells, ranks); }
};

/// This rank's share of a problem whose arrays cover the whole grid.
[[nodiscard]] Problem share_of(Problem whole, const Ranks& ranks);

}  // namespace voltgrid
