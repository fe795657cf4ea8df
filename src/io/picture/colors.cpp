#include "io/picture/colors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "io/picture/value_parts.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {
namespace {

/// How far from a soft pixel the colours that it blends may be: a JPEG block.
constexpr int blend_reach = 8;
/// A drawing has few colours that appear only as thin lines; a photograph has little else.
constexpr std::size_t max_thin_colors = 1000;
/// Distances in 8-bit RGB. Compression moves a flat colour by the first, and rings by the second; colours
/// that were multiplied by alpha come back off by the third.
constexpr double lossy_shift = 24, lossy_ringing = 96, alpha_rounding = 8;

using Vector = std::array<double, 3>;

Vector vector_of(std::int64_t rgb) {
  return {static_cast<double>(rgb >> 16 & 255), static_cast<double>(rgb >> 8 & 255),
          static_cast<double>(rgb & 255)};
}
Vector operator-(const Vector& a, const Vector& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
double distance(const Vector& a, const Vector& b) { return std::sqrt(dot(a - b, a - b)); }

/// Separates the colours that were drawn from those that smoothing or compression made between them.
class Palette {
 public:
  Palette(const Picture& picture, const Partition& raw)
      : picture_(picture), raw_(raw), shades_(raw.parts.size()) {
    for (std::size_t i = 0; i < shades_.size(); ++i) shades_[i].color = vector_of(raw.parts[i].value);
    for (std::size_t row = 0; row < raw.extent.rows(); ++row)
      for (const Stretch& stretch : raw.row(row)) {
        shades_[stretch.part].pixels += stretch.end - stretch.begin;
        if (!picture.lossy && !shades_[stretch.part].drawn &&
            is_flat(picture, row, stretch.begin, stretch.end))
          adopt(stretch.part, raw.parts[stretch.part].value);
      }
  }

  Partition resolve(std::span<const std::int64_t> expected) {
    adopt_expected(expected);
    const std::vector<Pending> pending = pending_stretches();
    std::size_t thin_colors = 0;
    // The commonest first, since a line's own colour is commoner than each of its blends.
    for (auto first = pending.begin(), last = first; first != pending.end(); first = last) {
      const std::uint32_t shade = raw_.stretches[first->stretch].part;
      while (last != pending.end() && raw_.stretches[last->stretch].part == shade) ++last;
      if (attract(shade) || std::all_of(first, last, [&](const Pending& p) { return assign_blends(p); }))
        continue;
      adopt(shade, raw_.parts[shade].value);
      if (++thin_colors > max_thin_colors)
        throw InputError(
            picture_.file.string() + " has more than " + std::to_string(max_thin_colors) +
            " colours that are neither areas nor soft edges; draw it in flat colours, and save it as PNG");
    }
    return assemble(pending.size());
  }

 private:
  /// A raw colour, and the position in `drawn_` that all its pixels go to, if there is one.
  struct Shade {
    Vector color{};
    std::int64_t pixels = 0;
    std::optional<std::uint32_t> drawn;
  };
  /// A stretch of a shade that may be a blend, and where its pixels start in `blended_`.
  struct Pending {
    std::size_t row, stretch, slot;
  };

  std::uint32_t add_drawn(std::int64_t rgb) {
    drawn_.push_back({rgb});
    return static_cast<std::uint32_t>(drawn_.size() - 1);
  }
  void adopt(std::size_t shade, std::int64_t rgb) { shades_[shade].drawn = add_drawn(rgb); }

  void adopt_expected(std::span<const std::int64_t> expected) {
    std::vector<std::int64_t> sorted(expected.begin(), expected.end());
    sorted.push_back(0);
    std::ranges::sort(sorted);
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    if (picture_.lossy) std::ranges::for_each(sorted, [&](std::int64_t rgb) { add_drawn(rgb); });
    for (std::size_t shade = 0; shade < shades_.size(); ++shade)
      if (const std::int64_t rgb = raw_.parts[shade].value;
          !attract(shade) && !shades_[shade].drawn && std::ranges::binary_search(sorted, rgb))
        adopt(shade, rgb);
  }

  /// In a lossy picture, gives a shade to the nearest drawn colour if that is near enough.
  bool attract(std::size_t shade) {
    if (!picture_.lossy) return false;
    double least = lossy_shift;
    for (std::uint32_t drawn = 0; drawn < drawn_.size(); ++drawn)
      if (const double d = distance(shades_[shade].color, vector_of(drawn_[drawn].value)); d <= least) {
        least = d;
        shades_[shade].drawn = drawn;
      }
    return shades_[shade].drawn.has_value();
  }

  std::vector<Pending> pending_stretches() {
    std::vector<Pending> pending;
    std::size_t slots = 0;
    is_pending_.resize(shades_.size());
    for (std::size_t row = 0; row < raw_.extent.rows(); ++row)
      for (std::size_t s = raw_.row_starts[row]; s < raw_.row_starts[row + 1]; ++s) {
        const Stretch& stretch = raw_.stretches[s];
        if (shades_[stretch.part].drawn) continue;
        is_pending_[stretch.part] = true;
        push_large(pending, {row, s, slots});
        slots += stretch.end - stretch.begin;
      }
    blended_ = large_vector<std::uint32_t>(slots);
    std::ranges::stable_sort(pending, {}, [&](const Pending& p) {
      const std::uint32_t shade = raw_.stretches[p.stretch].part;
      return std::pair(-shades_[shade].pixels, shade);
    });
    return pending;
  }

  /// False if a pixel of the stretch is no blend.
  bool assign_blends(const Pending& pending) {
    const Stretch& stretch = raw_.stretches[pending.stretch];
    for (int column = stretch.begin; column < stretch.end; ++column) {
      const bool translucent = rgba_at(picture_, column, pending.row).alpha != picture_.opaque;
      std::optional<std::uint32_t> side;
      for (int reach = 1; !side && reach <= blend_reach; reach *= 2) {
        gather_neighbours(column, pending.row, reach);
        // Ringing is the last explanation, since a pixel near one colour may be a blend of two others.
        const double noise = picture_.lossy && reach >= 2 ? lossy_ringing : translucent ? alpha_rounding : 0;
        side = nearer_side(shades_[stretch.part].color, noise);
      }
      if (!side) return false;
      blended_[pending.slot + column - stretch.begin] = *side;
    }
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

  /// The nearer end of the best line between two neighbours. The line is thick: blending in linear light
  /// bends it, a third colour pulls on it at a corner, and sharpening overshoots its ends.
  [[nodiscard]] std::optional<std::uint32_t> nearer_side(const Vector& color, double noise) const {
    constexpr double thickness = 0.3, overshoot = 0.15;
    std::optional<std::uint32_t> side;
    double least = HUGE_VAL;
    for (std::size_t i = 0; i < neighbours_.size(); ++i)
      for (std::size_t j = 0; j <= i; ++j) {
        const Vector a = vector_of(drawn_[neighbours_[i]].value), b = vector_of(drawn_[neighbours_[j]].value);
        const double length = distance(a, b);
        const double share = i == j ? 0 : std::clamp(dot(color - a, b - a) / dot(b - a, b - a), 0.0, 1.0);
        Vector on_line{};
        bool between = true;
        for (std::size_t c = 0; c < on_line.size(); ++c) {
          on_line[c] = a[c] + share * (b[c] - a[c]);
          between &= std::abs(2 * color[c] - a[c] - b[c]) <= std::abs(a[c] - b[c]) + 2 * overshoot * length;
        }
        const double miss = distance(color, on_line);
        if (miss >= least || !(miss <= noise || (between && miss <= thickness * length))) continue;
        least = miss;
        side = neighbours_[share < 0.5 ? i : j];
      }
    return side;
  }

  Partition assemble(std::size_t pending) {
    Partition partition;
    partition.extent = raw_.extent;
    partition.parts = drawn_;
    partition.soft_pixels = raw_.soft_pixels;
    reserve_large(partition.stretches, raw_.stretches.size() - pending);
    const std::uint32_t* blended = blended_.data();
    for (std::size_t row = 0; row < raw_.extent.rows(); ++row) {
      for (const Stretch& stretch : raw_.row(row)) {
        if (const auto drawn = shades_[stretch.part].drawn) {
          partition.append({stretch.begin, stretch.end, *drawn});
        } else {
          for (int column = stretch.begin; column < stretch.end; ++column) {
            partition.append({column, column + 1, blended[column - stretch.begin]});
            // The translucent ones are counted already.
            partition.soft_pixels += rgba_at(picture_, column, row).alpha == picture_.opaque ? 1 : 0;
          }
        }
        if (is_pending_[stretch.part]) blended += stretch.end - stretch.begin;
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
  std::vector<bool> is_pending_;        ///< For each shade, whether its pixels are in `blended_`.
  std::vector<std::uint32_t> blended_;  ///< Positions in `drawn_`, in reading order.
  std::vector<std::uint32_t> neighbours_;
};

}  // namespace

std::string color_text(std::int64_t rgb) { return fmt::format("#{:06x}", rgb); }

std::optional<std::int64_t> parse_color(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  std::uint32_t rgb = 0;
  if (text.size() != 6 || std::from_chars(text.data(), text.data() + 6, rgb, 16).ptr != text.data() + 6)
    return std::nullopt;
  return rgb;
}

bool has_color(const Picture& picture) {
  bool found = false;
  for (std::size_t row = 0; picture.channels > 2 && !found && row < picture.extent.rows(); ++row)
    for_each_run(picture, row, [&](int /*begin*/, int /*end*/, const Rgba& pixel) {
      found |= is_visible(picture, pixel) && !pixel.is_grey();
    });
  return found;
}

Partition find_colors(const Picture& picture, std::span<const std::int64_t> expected) {
  if (picture.is_volume)
    throw InputError(picture.file.string() +
                     R"( holds integers, not colours; select with "label" instead of "color")");
  const auto byte = [white = picture.white](std::int64_t sample) {
    return white == 255 ? sample : (255 * sample + white / 2) / white;
  };
  const Partition raw = parts_by_value(picture, [&](const Rgba& pixel, int /*column*/, std::size_t /*row*/) {
    return byte(pixel.red) << 16 | byte(pixel.green) << 8 | byte(pixel.blue);
  });
  return Palette(picture, raw).resolve(expected);
}

}  // namespace voltgrid::io
