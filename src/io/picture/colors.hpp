#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/picture/partition.hpp"

namespace voltgrid::io {

/// "#ff0000"
[[nodiscard]] std::string color_text(std::int64_t rgb);
/// Six hexadecimal digits in either case, after an optional '#'.
[[nodiscard]] std::optional<std::int64_t> parse_color(std::string_view text);

/// Whether any visible pixel is not a grey.
[[nodiscard]] bool has_color(const Picture& picture);

/// Every colour, black included; only transparent pixels are background. A soft edge goes to the nearer of
/// the colours that it blends. The `expected` colours are never taken for blends, and in a lossy picture they
/// attract the colours near them.
[[nodiscard]] Partition find_colors(const Picture& picture, std::span<const std::int64_t> expected = {});

}  // namespace voltgrid::io
