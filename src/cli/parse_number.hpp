#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

namespace voltgrid::cli {

/// The finite number that is all of `text`.
[[nodiscard]] inline std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace voltgrid::cli
