#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voltgrid::io {

/// In double quotes, and cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// "a, b and c". A long list ends with how many more there are.
[[nodiscard]] std::string listed(const std::vector<std::string>& items, std::string_view conjunction);

/// What to write instead of `unknown`: the nearest of `known` if one is near, or else all of them.
[[nodiscard]] std::string suggestion(std::string_view unknown, const std::vector<std::string>& known);

/// A finite number as people type it, such as "+5" or ".5", and nothing else.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

[[nodiscard]] std::string_view trimmed(std::string_view text);

}  // namespace voltgrid::io
