#include "physics/check.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <variant>

#include "voltgrid/error.hpp"

namespace voltgrid::physics {
namespace {

using Kind = Side::Kind;

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw InputError(otherwise);
}

bool is_between(double value, double low, double high) { return value >= low && value <= high; }

struct ShapeCheck {
  const Domain& domain;
  std::string owner;
  int depth = 1;

  void holds(bool condition, const char* otherwise) const {
    if (!condition) throw InputError("the shape of " + owner + ' ' + otherwise);
  }
  void place(const Point& point) const {
    for (int axis = 0; axis < domain.dimensions; ++axis)
      holds(std::abs(point[axis] - domain.origin[axis]) <= 1e15 * domain.cell_size[axis],
            "has a coordinate that is not a number, or is more than 1e15 cells away");
  }
  void radius(double value) const {
    holds(value > 0 && value <= 1e15 * domain.cell_size[0], "needs a positive radius of at most 1e15 cells");
  }

  void operator()(const Ball& ball) const {
    place(ball.center);
    radius(ball.radius);
  }
  void operator()(const Box& box) const {
    place(box.min);
    place(box.max);
    for (int axis = 0; axis < domain.dimensions; ++axis)
      holds(box.min[axis] <= box.max[axis], "has a box whose min exceeds its max");
  }
  void operator()(const Cylinder& cylinder) const {
    place(cylinder.from);
    place(cylinder.to);
    radius(cylinder.radius);
    bool has_axis = false;
    for (int axis = 0; axis < domain.dimensions; ++axis)
      has_axis =
          has_axis || std::abs((cylinder.to[axis] - domain.origin[axis]) -
                               (cylinder.from[axis] - domain.origin[axis])) > 1e-12 * domain.cell_size[axis];
    holds(has_axis, "has a cylinder whose two ends are the same point");
  }
  void operator()(const Polygon& polygon) const {
    holds(polygon.points.size() >= 3, "has a polygon of fewer than three points");
    for (const Point& point : polygon.points) place(point);
  }
  void operator()(const Combination& combination) const {
    holds(!combination.shapes.empty(), "combines no shapes");
    holds(depth <= max_shape_depth, "nests too deeply");
    for (const Shape& shape : combination.shapes)
      std::visit(ShapeCheck{domain, owner, depth + 1}, shape.form);
  }
};

/// Open sides stand for a field that falls off as a power of the distance. Between two walls it does not.
void check_sides(const Problem& problem) {
  const Domain& domain = problem.domain;
  const auto kind = [&](int face) {
    return domain.axisymmetric && face == 2 ? Kind::Insulating : problem.sides[face].kind;
  };
  bool open = false;
  for (int face = 0; face < 2 * domain.dimensions; ++face) {
    const std::string name = side_names[face];
    open = open || kind(face) == Kind::Open;
    if (kind(face) == Kind::Fixed) check_amount(problem.sides[face].voltage, "the voltage of " + name);
    if (kind(face) != Kind::Periodic) continue;
    require(!domain.axisymmetric || face < 2, "the radius of an axisymmetric run cannot be periodic");
    require(kind(face ^ 1) == Kind::Periodic,
            name + " is periodic, so " + side_names[face ^ 1] + " must be too");
  }
  if (!open) return;

  std::optional<double> plane;
  for (int face = 0; face < 2 * domain.dimensions; ++face) {
    const std::string name = side_names[face];
    require(
        kind(face) != Kind::Periodic,
        "open sides cannot be combined with periodic ones, because the field then does not decay as in free "
        "space: make the open sides insulating or fixed, and move them a few periods away");
    require(
        kind(face) == Kind::Open || kind(face ^ 1) == Kind::Open,
        "open sides need one of " + std::string(side_names[face & ~1]) + " and " + side_names[face | 1] +
            " to be open too, because the field between two walls does not decay as in free space: open one, "
            "or make the open sides insulating and move them a few widths away");
    if (kind(face) != Kind::Fixed) continue;
    const double voltage = problem.sides[face].voltage;
    require(voltage == 0 || (domain.dimensions == 2 && !domain.axisymmetric),
            name + " reaches to infinity, which is at 0 V beside open sides, so it must be grounded");
    require(plane.value_or(voltage) == voltage,
            "beside open sides the fixed sides reach to infinity, so they must have the same voltage");
    plane = voltage;
  }
}

}  // namespace

void check_amount(double value, const std::string& what) {
  require(value == 0 || is_between(std::abs(value), 1e-60, 1e60),
          what + " must be 0, or between 1e-60 and 1e60 in size");
}

void check(const Domain& domain) {
  require(domain.dimensions == 2 || domain.dimensions == 3, "a domain has two or three dimensions");
  require(domain.dimensions == 3 || domain.cells[2] == 1, "a 2D domain has one cell along z");
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    require(is_between(domain.cells[axis], 1, 1 << 29), "a domain has from 1 to 2^29 cells along each axis");
    require(is_between(domain.cell_size[axis], 1e-30, 1e30), "a cell's size must be from 1e-30 to 1e30 m");
    require(std::abs(domain.origin[axis]) <= 1e9 * domain.cell_size[axis],
            "the origin must be within 1e9 cells of zero, or coordinates lose too many digits");
    for (int other = 0; other < domain.dimensions; ++other)
      require(domain.cell_size[axis] <= 1e6 * domain.cell_size[other],
              "a cell's edges may differ by a factor of at most 1e6");
  }
  require(1.0 * domain.cells[0] * domain.cells[1] * domain.cells[2] < 1e17,
          "no machine holds a grid of this size");
  if (!domain.axisymmetric) return;
  require(domain.dimensions == 2, "an axisymmetric run has a 2D grid");
  require(domain.origin[1] == 0,
          "the bottom edge of an axisymmetric run is the axis, so the origin's y must be 0");
}

void check(const Problem& problem) {
  const Domain& domain = problem.domain;
  check(domain);
  check_sides(problem);
  const std::size_t regions = problem.electrodes.size() + problem.dielectrics.size();
  require(regions <= max_regions,
          "there may be at most " + std::to_string(max_regions) + " electrodes and dielectrics");
  require(problem.regions.empty() || std::ssize(problem.regions) == problem.block().cell_count(),
          "there must be one region for each cell");
  Region highest = 0;
  for (const Region region : problem.regions) highest = std::max(highest, region);
  require(highest <= regions, "a cell's region is neither an electrode nor a dielectric");
  require(
      problem.charge_density.empty() || std::ssize(problem.charge_density) == problem.block().cell_count(),
      "there must be one charge density for each cell");

  for (const Electrode& electrode : problem.electrodes) {
    const std::string name = "the electrode \"" + electrode.name + '"';
    check_amount(electrode.charge.value_or(electrode.voltage),
                 (electrode.charge ? "the charge of " : "the voltage of ") + name);
    if (electrode.shape) std::visit(ShapeCheck{domain, name}, electrode.shape->form);
  }
  for (const Dielectric& dielectric : problem.dielectrics) {
    const std::string name = "the dielectric \"" + dielectric.name + '"';
    require(is_between(dielectric.permittivity, 1e-12, 1e12),
            "the relative permittivity of " + name + " must be positive, from 1e-12 to 1e12");
    if (dielectric.shape) std::visit(ShapeCheck{domain, name}, dielectric.shape->form);
  }
  for (const ChargedShape& charged : problem.charged_shapes) {
    check_amount(charged.density, "a charge density");
    std::visit(ShapeCheck{domain, "a charge"}, charged.shape.form);
  }
}

void check(const SolverOptions& options) {
  require(options.tolerance > 0 && options.tolerance < 1, "the tolerance must be between 0 and 1");
  require(options.max_iterations.value_or(1) >= 1, "the limit on iterations must be at least 1");
  require(options.iterations.value_or(0) >= 0, "the number of iterations cannot be negative");
  require(is_between(options.smoother_degree, 1, SolverOptions::max_smoother_degree),
          "the smoother's degree must be from 1 to " + std::to_string(SolverOptions::max_smoother_degree));
}

}  // namespace voltgrid::physics
