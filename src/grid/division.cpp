#include "grid/division.hpp"

#include <algorithm>
#include <cmath>

namespace voltgrid {
namespace grid {

Division::Division(const std::array<int, 3>& cells, int ranks) {
  const auto stored_rows = [&](int axis, int parts) {
    if (parts == 1) return static_cast<double>(cells[axis]);
    return cells[axis] / parts < rim ? HUGE_VAL : std::ceil(1.0 * cells[axis] / parts) + 2 * rim;
  };
  std::array<int, 3> best{1, 1, 1};
  double fewest = HUGE_VAL;
  for (int along_y = 1; along_y <= ranks; ++along_y) {
    if (ranks % along_y != 0) continue;
    if (const double rows = stored_rows(1, along_y) * stored_rows(2, ranks / along_y); rows < fewest) {
      fewest = rows;
      best = {1, along_y, ranks / along_y};
    }
  }
  for (int axis = 0; axis < 3; ++axis)
    for (int part = 0; part <= best[axis]; ++part)
      cuts_[axis].push_back(static_cast<int>(std::int64_t{cells[axis]} * part / best[axis]));
}

Block Division::block(int rank) const {
  const std::array<int, 3> place = place_of(rank);
  Block block;
  for (int axis = 0; axis < 3; ++axis) {
    block.first[axis] = cuts_[axis][place[axis]];
    block.cells[axis] = cuts_[axis][place[axis] + 1] - block.first[axis];
  }
  return block;
}

void Division::halve(int axis) {
  for (int& cut : cuts_[axis]) cut = (cut + 1) / 2;
}

bool Division::is_thick_enough() const {
  return std::ranges::all_of(cuts_, [](const std::vector<int>& cuts) {
    return cuts.size() == 2 ||
           std::ranges::adjacent_find(cuts, [](int a, int b) { return b - a < rim; }) == cuts.end();
  });
}

Ranks sharing(const std::array<int, 3>& cells, const Ranks& ranks) {
  return Division(cells, ranks.size()).blocks() > 1 ? ranks : Ranks{};
}

}  // namespace grid

Block block_of(const std::array<int, 3>& cells, const Ranks& ranks) {
  return grid::Division(cells, ranks.size()).block(grid::sharing(cells, ranks).rank());
}

}  // namespace voltgrid
