#include "io/run/boundary.hpp"

#include <optional>

#include "io/run/words.hpp"

namespace voltgrid::io {
namespace {

using enum Side::Kind;
constexpr std::size_t y_min = 2, y_max = 3, z_min = 4;

Side read_side(const Node& node) {
  if (!node.is_text()) return {Fixed, node["voltage"].number()};
  const std::string& name = node.text();
  return {name == "grounded" ? Fixed : name == "insulating" ? Insulating : name == "open" ? Open : Periodic};
}

std::optional<Node> condition_for(const Node& boundary, const std::string& side) {
  if (boundary.is_text() || boundary.has("voltage")) return boundary;
  for (const std::string& key : {side, side.substr(0, 1), std::string("rest")})
    if (boundary.has(key)) return boundary[key];
  return std::nullopt;
}

}  // namespace

std::array<Side, 6> read_boundary(const Node& boundary, Space& space, bool axisymmetric) {
  for (const char* key : {"z", "z_min", "z_max"})
    if (boundary.has(key)) space.rule_out(2, boundary[key], "a 2D grid has no z sides; remove it");
  // What is wrong with the z sides is no fault until the grid is known to have them.
  const auto fault = [&](std::size_t side, const std::string& problem) {
    if (side < z_min) boundary.refuse(problem);
    space.rule_out(3, boundary, problem);
  };

  std::array<Side, 6> sides{};
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const std::string name = side_names[side];
    if (axisymmetric && side == y_min) {
      sides[side].kind = Insulating;
      if (boundary.has(name) && read_side(boundary[name]).kind != Insulating)
        boundary[name].refuse("y_min is the axis of an axisymmetric run and takes no condition; remove it");
    } else if (const auto condition = condition_for(boundary, name)) {
      sides[side] = read_side(*condition);
    } else {
      fault(side, "the side " + name + " has no condition; add " + in_quotes(name) + ", " +
                      in_quotes(name.substr(0, 1)) + " or \"rest\"");
    }
  }
  if (axisymmetric && sides[y_max].kind == Periodic)
    boundary.refuse(
        "y is the radius of an axisymmetric run and cannot be periodic; give y_max another condition");
  for (std::size_t side = 0; side < sides.size(); ++side)
    if (sides[side].kind == Periodic && sides[side ^ 1].kind != Periodic)
      fault(side, std::string(side_names[side]) + " is periodic but " + side_names[side ^ 1] +
                      " is not; make both periodic, or neither");
  return sides;
}

}  // namespace voltgrid::io
