#include "io/picture/partition.hpp"

#include <limits>
#include <numeric>

#include "grid/messages.hpp"

namespace voltgrid::io {
namespace {

/// The middle of the line through `pixel` along an axis, as far as it stays in the pixel's part.
Pixel centred(const Partition& partition, Pixel pixel, std::size_t axis) {
  const Stretch& own = *partition.at(pixel);
  const auto last_inside = [&](int step) {
    for (Pixel next = pixel;;) {
      next[axis] += step;
      const Stretch* stretch = partition.at(next);
      if (stretch == nullptr || stretch->part != own.part) return next[axis] - step;
    }
  };
  pixel[axis] =
      axis == 0 ? std::midpoint(own.begin, own.end - 1) : std::midpoint(last_inside(-1), last_inside(1));
  return pixel;
}

}  // namespace

std::span<const Stretch> Partition::overlapping(std::size_t row, int begin, int end) const {
  const std::span<const Stretch> all = this->row(row);
  const auto first = std::ranges::upper_bound(all, begin, {}, &Stretch::end);
  auto last = first;
  while (last != all.end() && last->begin < end) ++last;
  return {first, last};
}

const Stretch* Partition::at(const Pixel& pixel) const {
  if (!extent.contains(pixel)) return nullptr;
  const auto found = overlapping(extent.row_of(pixel), pixel[0], pixel[0] + 1);
  return found.empty() ? nullptr : found.data();
}

std::optional<std::size_t> Partition::part_at(const Pixel& pixel) const {
  const Stretch* stretch = at(piece ? piece->in_piece(pixel) : pixel);
  const double number =
      grid::sum_over(piece ? piece->ranks : Ranks{}, stretch != nullptr ? stretch->part + 1.0 : 0);
  return number > 0 ? std::optional(static_cast<std::size_t>(number) - 1) : std::nullopt;
}

void Partition::survey() {
  constexpr auto unseen = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> position(parts.size(), unseen);
  std::vector<Part> ordered;
  std::vector<int> longest;
  for (std::size_t row = 0; row < extent.rows(); ++row)
    for (Stretch& stretch :
         std::span(stretches).subspan(row_starts[row], row_starts[row + 1] - row_starts[row])) {
      std::uint32_t& part = position[stretch.part];
      if (part == unseen) {
        part = static_cast<std::uint32_t>(ordered.size());
        push_large(ordered, {parts[stretch.part].value});
        longest.push_back(0);
      }
      stretch.part = part;
      const int length = stretch.end - stretch.begin;
      ordered[part].pixels += length;
      if (length > longest[part]) {
        longest[part] = length;
        ordered[part].inside = extent.pixel(stretch.begin + length / 2, row);
      }
    }
  parts = std::move(ordered);
  constexpr std::int64_t has_interior = 9;
  for (Part& part : parts)
    if (part.pixels >= has_interior)
      for (const std::size_t axis : {2, 1, 0}) part.inside = centred(*this, part.inside, axis);
}

std::vector<std::uint32_t> Partition::numbers() const {
  std::vector<std::uint32_t> number(parts.size());
  std::iota(number.begin(), number.end(), 1);
  return paint(number);
}

}  // namespace voltgrid::io
