#pragma once

#include <string>

#include "io/run/node.hpp"
#include "io/run/run.hpp"

namespace voltgrid::io {

/// Reads lengths into metres, and notes in the Geometry what each key says about the number of dimensions,
/// which only the picture can settle.
class Space {
 public:
  Space(Geometry& geometry, double metres) : geometry_(geometry), metres_(metres) {}

  /// Notes that `node` does not suit a grid of so many dimensions.
  void rule_out(int dimensions, const Node& node, const std::string& problem) {
    std::string& reason = dimensions == 2 ? geometry_.not_2d : geometry_.not_3d;
    if (reason.empty()) reason = node.place() + ": " + problem;
  }

  /// The entries of a list that has one for each axis.
  [[nodiscard]] std::vector<Node> per_axis(const Node& list) {
    std::vector<Node> entries = list.entries();
    if (entries.size() == 2)
      rule_out(3, list, "has 2 entries, but the grid is 3D; add the third");
    else
      rule_out(2, list,
               "has 3 entries, but the grid is 2D; give it 2, with decimal points, not decimal commas");
    return entries;
  }

  [[nodiscard]] double metres() const { return metres_; }
  [[nodiscard]] double length(const Node& node) const { return node.number() * metres_; }

  /// From a list by axis, or one number for all. In 2D a list leaves z as `unused`.
  [[nodiscard]] Point point(const Node& node, double unused = 0) {
    if (!node.is_list()) return {length(node), length(node), length(node)};
    const std::vector<Node> entries = per_axis(node);
    return {length(entries[0]), length(entries[1]), entries.size() > 2 ? length(entries[2]) : unused};
  }

 private:
  Geometry& geometry_;
  double metres_;
};

}  // namespace voltgrid::io
