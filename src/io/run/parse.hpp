#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/run/document.hpp"

namespace voltgrid::io {

/// The line on which a JSON value begins, and the same for what it holds.
struct Lines {
  int line = 1;
  std::string key;  ///< Empty in a list.
  std::vector<Lines> inside;

  /// Of the value at a key path, or of the innermost that is there.
  [[nodiscard]] int find(std::string_view path) const;
};

/// Whether a key path is `start`, or leads through it.
[[nodiscard]] bool leads_through(std::string_view path, std::string_view start);
/// The key path of an object's member, and of a list's entry.
[[nodiscard]] std::string member_path(const std::string& path, std::string_view key);
[[nodiscard]] std::string entry_path(const std::string& path, std::size_t position);

/// JSON with comments and no duplicate keys. An InputError begins with `source` and the line.
[[nodiscard]] Json parse_json(std::string_view text, const std::string& source, Lines& lines);

/// Bytes that are not UTF-8, as a file name may have, are replaced. With `indent`, on several lines.
[[nodiscard]] std::string json_text(const Json& value, int indent = -1);

}  // namespace voltgrid::io
