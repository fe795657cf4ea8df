#include "io/compare/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <set>
#include <utility>

#include "voltgrid/error.hpp"

namespace voltgrid::io::compare {
namespace {

struct Size {
  int dimensions = 0;
  double cells = 0;
};

/// Of "3000x3000". Anything else has no dimensions.
Size parse_size(std::string_view text) {
  Size size{0, 1};
  for (const char *next = text.data(), *end = next + text.size();; ++next) {
    std::uint64_t length = 0;
    next = std::from_chars(next, end, length).ptr;
    if (length == 0 || (next != end && *next != 'x')) return {};
    size = {size.dimensions + 1, size.cells * static_cast<double>(length)};
    if (next == end) return size;
  }
}

}  // namespace

std::optional<double> Row::portability() const {
  if (on.size() < 2 || std::ranges::count(on, nullptr) > 0 || name.starts_with("triad/")) return {};
  if (std::ranges::none_of(on, [](const Measurement* one) { return one->share_of_triad.has_value(); }))
    return {};
  double inverses = 0;
  for (const Measurement* one : on) {
    if (one->error) return 0;
    if (!one->share_of_triad) return {};
    inverses += 1 / std::min(*one->share_of_triad, 1.0);
  }
  return static_cast<double>(on.size()) / inverses;
}

const Row& Series::headline() const {
  return *std::ranges::max_element(
      rows, {}, [](const Row& row) { return std::pair(-std::ranges::count(row.on, nullptr), row.cells); });
}

Comparison::Comparison(std::vector<Results> results) : devices_(std::move(results)) {
  std::set<std::string> seen;
  std::map<std::pair<std::string, int>, std::size_t> places;
  for (const Results& device : devices_) {
    require_same_seed(devices_.front(), device);
    for (const std::string& name : device.names) {
      if (!seen.insert(name).second) continue;
      const std::size_t slash = name.rfind('/');
      const Size size = parse_size(std::string_view(name).substr(slash + 1));
      const std::string stem = size.dimensions > 0 ? name.substr(0, slash) : name;
      const auto [place, is_new] = places.try_emplace({stem, size.dimensions}, series_.size());
      if (is_new) series_.push_back({stem, size.dimensions, {}});
      Row& row = series_[place->second].rows.emplace_back(Row{name, size.cells, {}});
      for (const Results& other : devices_) row.on.push_back(other.find(name));
    }
  }
  for (Series& series : series_) std::ranges::sort(series.rows, {}, &Row::cells);
}

void require_same_seed(const Results& first, const Results& second) {
  if (first.about("seed") != second.about("seed"))
    throw InputError(fmt::format("{} and {} timed different geometries: their seeds are {} and {}",
                                 first.file.string(), second.file.string(), first.about("seed"),
                                 second.about("seed")));
}

}  // namespace voltgrid::io::compare
