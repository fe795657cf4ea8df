#include "physics/check.hpp"
#include "voltgrid/problem.hpp"

namespace voltgrid {
namespace {

template <class T>
void keep_block(std::vector<T>& values, const std::array<int, 3>& cells, const Block& block) {
  if (values.empty()) return;
  std::vector<T> kept;
  kept.reserve(block.cell_count());
  for (std::int64_t z = block.first[2]; z < block.first[2] + block.cells[2]; ++z) {
    const auto first = values.begin() + (z * cells[1] + block.first[1]) * cells[0];
    kept.insert(kept.end(), first, first + std::int64_t{block.cells[1]} * cells[0]);
  }
  values = std::move(kept);
}

}  // namespace

Problem share_of(Problem whole, const Ranks& ranks) {
  whole.ranks = {};
  physics::check(whole);
  whole.ranks = ranks;
  keep_block(whole.regions, whole.domain.cells, whole.block());
  keep_block(whole.charge_density, whole.domain.cells, whole.block());
  return whole;
}

}  // namespace voltgrid
