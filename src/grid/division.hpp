#pragma once

#include <array>
#include <vector>

#include "voltgrid/ranks.hpp"

namespace voltgrid::grid {

/// How a grid is cut into one block for each rank. Rows stay whole, since the kernels run along them.
class Division {
 public:
  /// Ghosts reach this far into a block, so none is thinner.
  static constexpr int rim = 2;

  /// The cut with the smallest blocks, ghosts included; or one block, if no cut leaves them thick enough.
  Division(const std::array<int, 3>& cells, int ranks);

  [[nodiscard]] int blocks() const { return parts(1) * parts(2); }
  [[nodiscard]] int parts(int axis) const { return static_cast<int>(cuts_[axis].size()) - 1; }
  /// A rank's place among the parts of each axis, and back.
  [[nodiscard]] std::array<int, 3> place_of(int rank) const { return {0, rank % parts(1), rank / parts(1)}; }
  [[nodiscard]] int rank_at(const std::array<int, 3>& place) const { return place[1] + parts(1) * place[2]; }
  [[nodiscard]] Block block(int rank) const;

  /// Cell I of the new grid belongs to the owner of cell 2I.
  void halve(int axis);
  [[nodiscard]] bool is_thick_enough() const;

 private:
  std::array<std::vector<int>, 3> cuts_;  ///< Where each part starts, and where the last ends.
};

/// `ranks` if they divide a grid of this size; otherwise this process alone.
[[nodiscard]] Ranks sharing(const std::array<int, 3>& cells, const Ranks& ranks);

}  // namespace voltgrid::grid
