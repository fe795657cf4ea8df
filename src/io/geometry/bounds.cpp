#include "io/geometry/bounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/run/words.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {
namespace {

constexpr Box everywhere{{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
constexpr Box nowhere{everywhere.max, everywhere.min};

Box hull(Box box, const Box& other) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::min(box.min[axis], other.min[axis]);
    box.max[axis] = std::max(box.max[axis], other.max[axis]);
  }
  return box;
}

Box around(const Point& p, double r) {
  return {{p[0] - r, p[1] - r, p[2] - r}, {p[0] + r, p[1] + r, p[2] + r}};
}

class Extents {
 public:
  Extents(const Domain& domain, const LengthUnit& unit) : domain_(domain), unit_(unit) {}

  [[nodiscard]] bool meets(const Box& box) const {
    for (int axis = 0; axis < domain_.dimensions; ++axis) {
      // A length that is meant to be on a side is off by the rounding of its unit.
      const double slack = 1e-12 * std::max(std::abs(low(axis)), std::abs(high(axis)));
      if (box.max[axis] < low(axis) - slack || box.min[axis] > high(axis) + slack) return false;
    }
    return true;
  }

  /// False only if the shape certainly misses the domain.
  [[nodiscard]] bool may_meet(const Shape& shape) const {
    return shape.invert || std::visit([this](const auto& form) { return meets(form); }, shape.form);
  }

  [[nodiscard]] std::string text() const {
    std::vector<std::string> ranges;
    ranges.reserve(domain_.dimensions);
    for (int axis = 0; axis < domain_.dimensions; ++axis)
      ranges.push_back(fmt::format("{} from {:g} to {:g}", "xyz"[axis], low(axis) / unit_.metres,
                                   high(axis) / unit_.metres));
    return "the domain, which has " + listed(ranges, "and") + " " + unit_.name +
           "; check length_unit, geometry.cell_size and geometry.origin";
  }

 private:
  [[nodiscard]] double low(int axis) const { return domain_.origin[axis]; }
  [[nodiscard]] double high(int axis) const {
    return low(axis) + domain_.cells[axis] * domain_.cell_size[axis];
  }

  [[nodiscard]] bool meets(const Ball& ball) const { return meets(around(ball.center, ball.radius)); }
  [[nodiscard]] bool meets(const Cylinder& cylinder) const {
    return meets(hull(around(cylinder.from, cylinder.radius), around(cylinder.to, cylinder.radius)));
  }
  [[nodiscard]] bool meets(const Polygon& polygon) const {
    Box box = nowhere;
    for (const Point& p : polygon.points) box = hull(box, {{p[0], p[1], -HUGE_VAL}, {p[0], p[1], HUGE_VAL}});
    return meets(box);
  }
  [[nodiscard]] bool meets(const Combination& combination) const {
    const auto part_meets = [this](const Shape& part) { return may_meet(part); };
    if (combination.kind == Combination::Kind::Union)
      return std::ranges::any_of(combination.shapes, part_meets);
    if (combination.kind == Combination::Kind::Difference) return may_meet(combination.shapes.front());
    return std::ranges::all_of(combination.shapes, part_meets);
  }

  const Domain& domain_;
  const LengthUnit& unit_;
};

}  // namespace

void require_inside(const Run& run, const Domain& domain) {
  const Extents extents(domain, run.length_unit);
  const auto check_shapes = [&](const auto& entries) {
    for (const auto& entry : entries)
      if (const auto* shape = std::get_if<Shape>(&entry.selector.what); shape && !extents.may_meet(*shape))
        throw InputError(entry.selector.place + ": selects nothing: it lies outside " + extents.text());
  };
  check_shapes(run.electrodes);
  check_shapes(run.dielectrics);
  check_shapes(run.charges);
  for (const Probe& probe : run.output.probes)
    for (const Point& end : {probe.points.front(), probe.points.back()})
      if (!extents.meets(Box{end, end})) throw InputError(probe.place + ": lies outside " + extents.text());
}

}  // namespace voltgrid::io
