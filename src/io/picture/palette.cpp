#include "io/picture/palette.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "io/picture/blend.hpp"
#include "io/picture/runs.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {
namespace {

/// A drawing has few colours that appear only as thin lines; a photograph has little else.
constexpr std::size_t max_thin_colors = 256;
/// A picture with so many thin shades has been smoothed, and may have lines that never reach their colour.
constexpr std::size_t shades_when_smooth = 8;
/// Compression moves a flat colour by the first and rings by the second; a colour that was multiplied by
/// alpha comes back off by the third.
constexpr float lossy_shift = 24, lossy_ringing = 72, alpha_rounding = 8;

/// A position among the drawn colours.
using Drawn = std::uint32_t;

/// How far from the line between two colours a blend may be, as shares of the line's length.
struct Leeway {
  float miss, outside;
};
/// Blending in linear light bends the line, a third colour pulls on it at a corner, and sharpening
/// overshoots.
constexpr Leeway at_edge{0.3F, 0.15F}, in_thin_line{0.08F, 0.15F}, in_jpeg{0.3F, 0.3F};

/// Compression moves a channel off its ends; this puts it back.
std::int64_t saturated(std::int64_t rgb) {
  for (const int shift : {0, 8, 16}) {
    const std::int64_t channel = rgb >> shift & 255;
    rgb += (channel <= 4 ? -channel : channel >= 251 ? 255 - channel : 0) * (1 << shift);
  }
  return rgb;
}

/// Equals stay in reading order.
template <class Key>
void sort_downwards(std::vector<std::uint32_t>& shades, Key key) {
  std::ranges::sort(
      shades, [&](std::uint32_t a, std::uint32_t b) { return std::pair(key(b), a) < std::pair(key(a), b); });
}

class Palette {
 public:
  Palette(const Picture& picture, const Partition& raw)
      : picture_(picture), raw_(raw), shades_(large_vector<Shade>(raw.parts.size())) {}

  Partition resolve(std::span<const std::int64_t> expected) {
    find_areas(expected);
    std::vector<std::uint32_t> open = index_open_shades();
    is_smooth_ = picture_.lossy || open.size() >= shades_when_smooth;

    // In a lossy picture, the commonest flat shade of an area stands for it.
    sort_downwards(open, [&](std::uint32_t shade) { return shades_[shade].pixels; });
    for (const std::uint32_t shade : open)
      if (shades_[shade].is_flat && !explain(shade, false)) adopt_thin(shade);
    std::erase_if(open, [&](std::uint32_t shade) { return shades_[shade].is_flat; });

    // A thin line's own colour is farther from all others than its blends are.
    for (const std::uint32_t shade : open) shades_[shade].remoteness = nearest(shade).second;
    sort_downwards(open, [&](std::uint32_t shade) { return shades_[shade].remoteness; });
    for (const std::uint32_t shade : open)
      if (!explain(shade, is_smooth_)) adopt_thin(shade);
    return assemble();
  }

 private:
  /// A raw colour.
  struct Shade {
    std::optional<Drawn> drawn;  ///< Where all of its pixels go.
    bool is_flat = false;
    float remoteness = 0;
    std::size_t pixels = 0;
    std::size_t first = 0, last = 0;  ///< Its range of `open_`: empty if it was known from the start.
  };
  /// A stretch that may be a blend, and where its pixels start in `sides_`.
  struct Open {
    std::size_t row, slot;
    int begin, end;
  };

  [[nodiscard]] Tint tint_of(std::int64_t rgb) const {
    return picture_.lossy ? jpeg_tint(rgb) : rgb_tint(rgb);
  }

  Drawn drawn_for(std::int64_t rgb) {
    const auto [entry, is_new] = positions_.emplace(rgb, static_cast<Drawn>(drawn_.size()));
    if (is_new) {
      drawn_.push_back({rgb});
      tints_.push_back(tint_of(rgb));
    }
    return entry->second;
  }

  /// Of the drawn colours, those that are looked for far from their own pixels.
  [[nodiscard]] Drawn first_few() const {
    return static_cast<Drawn>(std::min(drawn_.size(), max_thin_colors));
  }

  [[nodiscard]] std::pair<Drawn, float> nearest(std::uint32_t shade) const {
    std::pair<Drawn, float> best{0, HUGE_VALF};
    for (Drawn drawn = 0; drawn < first_few(); ++drawn)
      if (const float d = distance(rgb_tint(raw_.parts[shade].value), rgb_tint(drawn_[drawn].value));
          d < best.second)
        best = {drawn, d};
    return best;
  }

  /// In a lossy picture, gives a shade to the nearest drawn colour if that is near enough.
  bool attract(std::uint32_t shade) {
    if (!picture_.lossy || shades_[shade].drawn) return shades_[shade].drawn.has_value();
    const auto [drawn, how_far] = nearest(shade);
    if (how_far <= lossy_shift) shades_[shade].drawn = drawn;
    return how_far <= lossy_shift;
  }

  void find_areas(std::span<const std::int64_t> expected) {
    for (const std::int64_t rgb : expected) drawn_for(rgb);
    for (std::size_t row = 0; row < raw_.extent.rows(); ++row)
      for (const Stretch& stretch : raw_.row(row)) {
        Shade& shade = shades_[stretch.part];
        shade.pixels += stretch.end - stretch.begin;
        shade.is_flat = shade.is_flat || is_flat(picture_, row, stretch.begin, stretch.end);
      }
    for (std::uint32_t shade = 0; shade < shades_.size(); ++shade) {
      const std::int64_t rgb = raw_.parts[shade].value;
      if (!attract(shade) && !picture_.lossy &&
          (shades_[shade].is_flat || rgb == 0 || positions_.contains(rgb)))
        shades_[shade].drawn = drawn_for(rgb);
    }
  }

  /// Sorts the stretches of the shades that are not yet known by shade, and returns those shades.
  std::vector<std::uint32_t> index_open_shades() {
    for (const Stretch& stretch : raw_.stretches)
      shades_[stretch.part].last += shades_[stretch.part].drawn ? 0 : 1;
    std::vector<std::uint32_t> shades;
    std::size_t count = 0, slots = 0;
    for (std::uint32_t shade = 0; shade < shades_.size(); ++shade) {
      if (!shades_[shade].drawn) shades.push_back(shade);
      shades_[shade].first = count;
      count += std::exchange(shades_[shade].last, count);
    }
    open_ = large_vector<Open>(count);
    for (std::size_t row = 0; row < raw_.extent.rows(); ++row)
      for (const Stretch& stretch : raw_.row(row))
        if (Shade& shade = shades_[stretch.part]; !shade.drawn) {
          open_[shade.last++] = {row, slots, stretch.begin, stretch.end};
          slots += stretch.end - stretch.begin;
        }
    sides_ = large_vector<Drawn>(slots);
    return shades;
  }

  void adopt_thin(std::uint32_t shade) {
    if (++thin_colors_ > max_thin_colors)
      throw InputError(
          picture_.file.string() + " has more than " + std::to_string(max_thin_colors) +
          " colours that are neither areas nor soft edges; draw it in flat colours, and save it as PNG");
    const std::int64_t rgb = raw_.parts[shade].value;
    const Drawn drawn = *(shades_[shade].drawn = drawn_for(picture_.lossy ? saturated(rgb) : rgb));
    if (!picture_.lossy) return;
    for (std::size_t other = 0; other < shades_.size(); ++other)
      if (!shades_[other].drawn && distance(rgb_tint(raw_.parts[other].value), rgb_tint(rgb)) <= lossy_shift)
        shades_[other].drawn = drawn;
  }

  /// Finds a side for each pixel of a shade. False if one of them is no blend.
  bool explain(std::uint32_t shade, bool may_be_thin_line) {
    if (shades_[shade].drawn) return true;
    const Tint tint = tint_of(raw_.parts[shade].value);
    for (std::size_t i = shades_[shade].first; i < shades_[shade].last; ++i)
      for (int column = open_[i].begin; column < open_[i].end; ++column) {
        const auto side = side_of(tint, column, open_[i].row, may_be_thin_line);
        if (!side) return false;
        sides_[open_[i].slot + column - open_[i].begin] = *side;
      }
    return true;
  }

  struct Choice {
    std::optional<Drawn> side;
    float miss = HUGE_VALF;
  };

  std::optional<Drawn> side_of(const Tint& tint, int column, std::size_t row, bool may_be_thin_line) {
    Choice choice;
    // JPEG smears colour over blocks of 16 pixels, and a sharp tip fades well before it ends.
    for (int reach = 2; reach <= (picture_.lossy ? 32 : 8); reach *= 2) {
      if (reach == 4 && picture_.lossy && is_even(column, row)) {
        gather_neighbours(column, row, 8);
        may_be_thin_line = false;
        break;
      }
      gather_neighbours(column, row, reach);
      for (std::size_t i = 0; i < neighbours_.size(); ++i)
        for (std::size_t j = 0; j < i; ++j)
          consider(neighbours_[i], neighbours_[j], tint, picture_.lossy ? in_jpeg : at_edge, choice);
      if (choice.side) return choice.side;
    }
    const bool is_translucent = rgba_at(picture_, column, row).alpha != picture_.opaque;
    const float noise = picture_.lossy ? lossy_ringing : is_translucent ? alpha_rounding : 0;
    for (const Drawn near : neighbours_) {
      if (const float miss = distance(tint, tints_[near]); miss <= noise && miss < choice.miss)
        choice = {near, miss};
      for (Drawn far = 0; may_be_thin_line && far < first_few(); ++far) {
        Choice line = choice;
        consider(near, far, tint, picture_.lossy ? in_jpeg : in_thin_line, line);
        // With JPEG's leeway, nearly any line would pass for a faint one of some colour, and vanish.
        if (!picture_.lossy || line.side == far) choice = line;
      }
    }
    return choice.side;
  }

  /// Whether the pixels two away in each direction are about the same: an area, under JPEG's noise.
  [[nodiscard]] bool is_even(int column, std::size_t row) const {
    const Pixel centre = raw_.extent.pixel(column, row);
    const Tint tint = rgb_tint(raw_.parts[raw_.at(centre)->part].value);
    for (const int x : {-2, 0, 2})
      for (const int y : {-2, 0, 2})
        if (const Stretch* near = raw_.at({centre[0] + x, centre[1] + y, centre[2]});
            near != nullptr && distance(tint, rgb_tint(raw_.parts[near->part].value)) > 2 * lossy_shift)
          return false;
    return true;
  }

  void gather_neighbours(int column, std::size_t row, int reach) {
    constexpr std::size_t enough = 8;
    neighbours_.clear();
    any_row_near(raw_.extent, row, reach, [&](std::size_t near) {
      for (const Stretch& stretch : raw_.overlapping(near, column - reach, column + reach + 1))
        if (const auto drawn = shades_[stretch.part].drawn;
            drawn && std::ranges::find(neighbours_, *drawn) == neighbours_.end())
          neighbours_.push_back(*drawn);
      return neighbours_.size() >= enough;
    });
  }

  void consider(Drawn first, Drawn second, const Tint& tint, const Leeway& leeway, Choice& choice) const {
    const Blend blend(tints_[first], tints_[second], tint);
    if (blend.miss < choice.miss && blend.miss <= leeway.miss * blend.length &&
        blend.outside <= leeway.outside * blend.length)
      choice = {blend.share < 0.5F ? first : second, blend.miss};
  }

  Partition assemble() {
    Partition partition;
    partition.extent = raw_.extent;
    partition.parts = drawn_;
    partition.soft_pixels = raw_.soft_pixels;
    partition.lossy_colors = picture_.lossy;
    const Drawn* sides = sides_.data();
    for (std::size_t row = 0; row < raw_.extent.rows(); ++row) {
      for (const Stretch& stretch : raw_.row(row)) {
        const Shade& shade = shades_[stretch.part];
        if (shade.drawn) partition.append({stretch.begin, stretch.end, *shade.drawn});
        for (int column = stretch.begin; !shade.drawn && column < stretch.end; ++column) {
          partition.append({column, column + 1, sides[column - stretch.begin]});
          // The translucent ones are counted already.
          partition.soft_pixels += rgba_at(picture_, column, row).alpha == picture_.opaque ? 1 : 0;
        }
        if (shade.last > shade.first) sides += stretch.end - stretch.begin;
      }
      partition.end_row();
    }
    partition.survey();
    return partition;
  }

  const Picture& picture_;
  const Partition& raw_;
  std::vector<Shade> shades_;
  std::vector<Part> drawn_;
  std::vector<Tint> tints_;
  std::unordered_map<std::int64_t, Drawn> positions_;
  std::vector<Open> open_;
  std::vector<Drawn> sides_;  ///< For each pixel of `open_`, in reading order.
  std::vector<Drawn> neighbours_;
  std::size_t thin_colors_ = 0;
  bool is_smooth_ = false;
};

}  // namespace

Partition drawn_colors(const Picture& picture, const Partition& raw, std::span<const std::int64_t> expected) {
  return Palette(picture, raw).resolve(expected);
}

}  // namespace voltgrid::io
