#include "io/result/columns.hpp"

#include <algorithm>

namespace voltgrid::io {
namespace {

std::size_t letters(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string in_columns(const std::vector<std::vector<std::string>>& rows, bool numeric,
                       const std::string& indent) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows)
    for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], letters(row[c]));
  std::string text;
  for (const auto& row : rows) {
    text += indent;
    for (std::size_t c = 0; c < row.size(); ++c) {
      const std::size_t padding = widths[c] - letters(row[c]);
      if (numeric && c > 0)
        text.append(1 + padding, ' ').append(row[c]).append(2, ' ');
      else
        text.append(row[c]).append(padding + 2, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace voltgrid::io
