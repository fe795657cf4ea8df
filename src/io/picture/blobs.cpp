#include "io/picture/blobs.hpp"

#include "io/picture/brightness.hpp"
#include "io/picture/doubts.hpp"
#include "io/picture/pieces.hpp"
#include "io/picture/sets.hpp"

namespace voltgrid::io {
namespace {

constexpr auto none = Sets::none;

/// The stretches whose grey value passes a test, in no parts yet.
template <class Test>
Partition stretches_where(const Picture& picture, const Brightness& brightness, Test passes) {
  Partition partition;
  partition.extent = picture.extent;
  partition.piece = picture.piece;
  for (std::size_t row = 0; row < picture.extent.rows(); ++row) {
    for_each_run(picture, row, [&](int begin, int end, const Rgba& pixel) {
      const double grey = brightness.grey(pixel);
      if (!brightness.is_pure(grey)) partition.soft_pixels += end - begin;
      if (passes(grey)) partition.append({begin, end});
    });
    partition.end_row();
  }
  return partition;
}

void join_rows(const Partition& partition, std::size_t row, std::size_t earlier, Sets& sets) {
  std::size_t a = partition.row_starts[row], b = partition.row_starts[earlier];
  while (a < partition.row_starts[row + 1] && b < partition.row_starts[earlier + 1]) {
    const Stretch &first = partition.stretches[a], &second = partition.stretches[b];
    if (first.begin <= second.end && second.begin <= first.end) sets.join(a, b);
    ++(first.end < second.end ? a : b);
  }
}

/// Sets of the stretches that touch, if only by a corner.
Sets touching(const Partition& partition) {
  Sets sets(partition.stretches.size());
  for (std::size_t row = 0; row < partition.extent.rows(); ++row)
    any_row_near(partition.extent, row, 1, [&](std::size_t near) {
      if (near < row) join_rows(partition, row, near, sets);
      return false;
    });
  return sets;
}

/// For each stretch of `inner`, the set of the stretch of `outer` that holds it.
std::vector<std::uint32_t> holders(const Partition& inner, const Partition& outer, Sets& outer_sets) {
  std::vector<std::uint32_t> holder;
  holder.reserve(inner.stretches.size());
  for (std::size_t row = 0; row < inner.extent.rows(); ++row) {
    std::size_t candidate = outer.row_starts[row];
    for (const Stretch& stretch : inner.row(row)) {
      while (outer.stretches[candidate].end < stretch.end) ++candidate;
      holder.push_back(outer_sets.find(candidate));
    }
  }
  return holder;
}

/// A smoothed tip or line thinner than a pixel breaks up into faint crumbs. They count as the blob to which
/// dark greys tie them, if there is no choice, and as one blob if there is none.
void join_crumbs(const Picture& picture, const Brightness& brightness, const Partition& blobs, Sets& sets) {
  const auto above = [&](double share) {
    return stretches_where(picture, brightness, [&](double grey) { return brightness.share(grey) > share; });
  };
  std::vector<bool> is_solid(blobs.stretches.size());
  for (const std::uint32_t blob : holders(above(0.75), blobs, sets)) is_solid[blob] = true;
  std::vector<std::uint32_t> solids, crumbs;
  for (std::uint32_t blob = 0; blob < is_solid.size(); ++blob)
    if (sets.find(blob) == blob) (is_solid[blob] ? solids : crumbs).push_back(blob);
  if (crumbs.empty()) return;

  const Partition halos = above(0.125);
  Sets halo_sets = touching(halos);
  const std::vector<std::uint32_t> halo_of = holders(blobs, halos, halo_sets);
  constexpr std::uint32_t several = none - 1;
  std::vector<std::uint32_t> owners(halos.stretches.size(), none);
  for (const std::uint32_t blob : solids)
    owners[halo_of[blob]] = owners[halo_of[blob]] == none ? blob : several;
  for (const std::uint32_t crumb : crumbs) {
    std::uint32_t& owner = owners[halo_of[crumb]];
    if (owner == none) owner = crumb;
    if (owner != several) sets.join(crumb, owner);
  }
}

void drop_small(Partition& blobs, std::int64_t least) {
  Partition kept;
  kept.extent = blobs.extent;
  kept.piece = blobs.piece;
  kept.soft_pixels = blobs.soft_pixels;
  std::vector<std::uint32_t> position(blobs.parts.size(), none);
  for (std::size_t blob = 0; blob < blobs.parts.size(); ++blob) {
    if (blobs.parts[blob].pixels < least) continue;
    position[blob] = static_cast<std::uint32_t>(kept.parts.size());
    push_large(kept.parts, blobs.parts[blob]);
  }
  for (std::size_t row = 0; row < blobs.extent.rows(); ++row) {
    for (const auto& [begin, end, blob] : blobs.row(row))
      if (position[blob] != none) kept.append({begin, end, position[blob]});
    kept.end_row();
  }
  kept.dropped_blobs = static_cast<std::int64_t>(blobs.parts.size() - kept.parts.size());
  blobs = std::move(kept);
}

}  // namespace

Blobs find_blobs(const Picture& picture, const BlobOptions& options) {
  const Brightness brightness(picture, options);
  Partition blobs =
      stretches_where(picture, brightness, [&](double grey) { return brightness.is_blob(grey); });
  Sets sets = touching(blobs);
  if (blobs.soft_pixels > 0 && !options.threshold) join_crumbs(picture, brightness, blobs, sets);

  std::uint32_t count = 0;
  for (std::size_t s = 0; s < blobs.stretches.size(); ++s) {
    const std::uint32_t first = sets.find(s);
    blobs.stretches[s].part = first == s ? count++ : blobs.stretches[first].part;
  }
  blobs.parts = large_vector<Part>(count);
  blobs.survey();
  join_pieces_by_touch(blobs);
  if (options.min_blob) drop_small(blobs, *options.min_blob);
  for (std::int64_t number = 0; Part & blob : blobs.parts) blob.value = ++number;

  Doubts doubts = find_doubts(picture, options, blobs);
  return {std::move(blobs), std::move(doubts)};
}

}  // namespace voltgrid::io
