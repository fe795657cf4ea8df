#include "io/picture/pieces.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_map>

#include "grid/messages.hpp"
#include "io/picture/sets.hpp"

namespace voltgrid::io {
namespace {

/// A part of one piece, in the coordinates of the whole.
struct Fragment {
  Part part;
  std::size_t first;  ///< The place of its first pixel in reading order.
};

/// Those of all the pieces, rank by rank.
struct Fragments {
  std::vector<Fragment> all;
  std::uint32_t first_own = 0;

  explicit Fragments(const Partition& partition) {
    const Piece& piece = *partition.piece;
    for (std::size_t row = 0; row < partition.extent.rows(); ++row)
      for (const Stretch& stretch : partition.row(row)) {
        if (stretch.part < all.size()) continue;
        Part part = partition.parts[stretch.part];
        part.inside = piece.in_whole(part.inside);
        const std::size_t whole_row = piece.whole.row_of(piece.in_whole(partition.extent.pixel(0, row)));
        all.push_back({part, whole_row * piece.whole.width() + stretch.begin});
      }
    const std::vector<std::size_t> counts = grid::one_from_each(piece.ranks, all.size());
    first_own = static_cast<std::uint32_t>(std::reduce(counts.begin(), counts.begin() + piece.ranks.rank()));
    all = grid::joined(piece.ranks, std::move(all));
  }
};

/// Makes one part of each set.
void renumber(Partition& partition, const Fragments& fragments, Sets& sets) {
  std::vector<std::uint32_t> order(fragments.all.size()), part_of_set(order.size(), Sets::none);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return fragments.all[i].first; });
  partition.parts.clear();
  for (const std::uint32_t i : order) {
    std::uint32_t& part = part_of_set[sets.find(i)];
    if (part == Sets::none) {
      part = static_cast<std::uint32_t>(partition.parts.size());
      push_large(partition.parts, fragments.all[i].part);
    } else {
      partition.parts[part].pixels += fragments.all[i].part.pixels;
    }
  }
  for (Stretch& stretch : partition.stretches)
    stretch.part = part_of_set[sets.find(fragments.first_own + stretch.part)];
  partition.soft_pixels = static_cast<std::int64_t>(
      grid::sum_over(partition.piece->ranks, static_cast<double>(partition.soft_pixels)));
}

struct Border {
  int row, page;    ///< In the whole.
  Stretch stretch;  ///< Its part is a fragment.
};

/// Of two pieces that touch, the later does so with its first row or its first page.
std::vector<Border> borders(const Partition& partition, std::uint32_t first_own) {
  const Piece& piece = *partition.piece;
  std::vector<Border> own;
  for (std::size_t row = 0; row < partition.extent.rows(); ++row) {
    const Pixel local = partition.extent.pixel(0, row), at = piece.in_whole(local);
    if ((local[1] > 0 || at[1] == 0) && (local[2] > 0 || at[2] == 0)) continue;
    for (const Stretch& stretch : partition.row(row))
      own.push_back({at[1], at[2], {stretch.begin, stretch.end, first_own + stretch.part}});
  }
  return grid::joined(piece.ranks, std::move(own));
}

}  // namespace

void join_pieces_by_touch(Partition& partition) {
  if (!partition.piece) return;
  const Piece& piece = *partition.piece;
  const Fragments fragments(partition);
  using Pair = std::array<std::uint32_t, 2>;
  std::set<Pair> touching;
  for (const auto& [row, page, stretch] : borders(partition, fragments.first_own))
    for (int k = 0; k < 9; ++k) {
      const Pixel near = piece.in_piece({0, row + k % 3 - 1, page + k / 3 - 1});
      if (!partition.extent.contains(near)) continue;
      for (const Stretch& own :
           partition.overlapping(partition.extent.row_of(near), stretch.begin - 1, stretch.end + 1))
        touching.insert({stretch.part, fragments.first_own + own.part});
    }
  Sets sets(fragments.all.size());
  for (const auto& [a, b] : grid::joined(piece.ranks, std::vector(touching.begin(), touching.end())))
    sets.join(a, b);
  renumber(partition, fragments, sets);
}

void join_pieces_by_value(Partition& partition) {
  if (!partition.piece) return;
  const Fragments fragments(partition);
  Sets sets(fragments.all.size());
  std::unordered_map<std::int64_t, std::size_t> first_with;
  for (std::size_t i = 0; i < fragments.all.size(); ++i)
    sets.join(i, first_with.try_emplace(fragments.all[i].part.value, i).first->second);
  renumber(partition, fragments, sets);
}

}  // namespace voltgrid::io
