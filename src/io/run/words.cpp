#include "io/run/words.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

namespace voltgrid::io {
namespace {

constexpr std::size_t longest_quote = 80;

/// Levenshtein's, blind to letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string in_quotes(std::string_view text) {
  if (text.size() <= longest_quote) return '"' + std::string(text) + '"';
  std::size_t cut = longest_quote;
  while (cut > 0 && (text[cut] & 0xc0) == 0x80) --cut;  // Not inside a UTF-8 sequence.
  return '"' + std::string(text.substr(0, cut)) + "...\"";
}

std::string listed(const std::vector<std::string>& items, std::string_view conjunction) {
  constexpr std::size_t most = 12;
  std::vector<std::string> shown(items.begin(), items.begin() + std::min(most, items.size()));
  if (items.size() > most) shown.push_back(std::to_string(items.size() - most) + " more");
  std::string text;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    if (i > 0) text += i + 1 < shown.size() ? ", " : " " + std::string(conjunction) + " ";
    text += shown[i];
  }
  return text;
}

std::string suggestion(std::string_view unknown, const std::vector<std::string>& known) {
  unknown = unknown.substr(0, longest_quote);
  const std::string* nearest = nullptr;
  std::size_t least = std::max<std::size_t>(2, unknown.size() / 2 + 1);
  std::vector<std::string> all;
  for (const std::string& word : known) {
    std::size_t distance = edit_distance(unknown, word);
    // An abbreviation is nearer than its missing letters say.
    if (unknown.size() >= 3 && word.find(unknown) != std::string::npos)
      distance = std::min<std::size_t>(distance, 1);
    if (unknown.size() > 4 && word.starts_with(unknown.substr(0, 4)))
      distance = std::min(distance, std::size_t{2});
    if (distance < least && distance < unknown.size()) {
      least = distance;
      nearest = &word;
    }
    all.push_back(in_quotes(word));
  }
  return nearest != nullptr ? "did you mean " + in_quotes(*nearest) + "?" : "use " + listed(all, "or");
}

std::optional<double> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

}  // namespace voltgrid::io
