#include "io/picture/colors.hpp"

#include <fmt/format.h>

#include <charconv>

#include "io/picture/palette.hpp"
#include "io/picture/value_parts.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {

std::string color_text(std::int64_t rgb) { return fmt::format("#{:06x}", rgb); }

std::optional<std::int64_t> parse_color(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  std::uint32_t rgb = 0;
  const char* const end = text.data() + text.size();
  if (text.size() != 6 || std::from_chars(&text.front(), end, rgb, 16).ptr != end) return std::nullopt;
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
  return drawn_colors(picture, raw, expected);
}

}  // namespace voltgrid::io
