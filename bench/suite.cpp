#include "suite.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <queue>
#include <sstream>

#include "noise.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::bench {
namespace {

constexpr int most_electrodes = 8;
/// Metal that has no electrode yet.
constexpr Region metal = most_electrodes + 1;

std::array<std::int64_t, 3> strides_of(const Domain& domain) {
  return {1, domain.cells[0], std::int64_t{domain.cells[0]} * domain.cells[1]};
}

std::array<int, 3> position_of(const Domain& domain, std::int64_t cell) {
  const std::int64_t row = cell / domain.cells[0];
  return {static_cast<int>(cell % domain.cells[0]), static_cast<int>(row % domain.cells[1]),
          static_cast<int>(row / domain.cells[1])};
}

/// Replaces each cell's region by rule(region, noise).
template <class Rule>
RowVisitor painter(Problem& problem, Rule rule) {
  return [&problem, rule](std::size_t first, std::span<const float> noise) {
    Region* row = &problem.regions[first];
    for (std::size_t x = 0; x < noise.size(); ++x) row[x] = static_cast<Region>(rule(row[x], noise[x]));
  };
}

/// Gives `region` to all the metal that is joined to this cell by faces, edges or corners.
void flood(Problem& problem, std::int64_t start, Region region) {
  const auto& cells = problem.domain.cells;
  const auto strides = strides_of(problem.domain);
  problem.regions[start] = region;
  for (std::queue<std::int64_t> front({start}); !front.empty(); front.pop()) {
    const auto [x, y, z] = position_of(problem.domain, front.front());
    for (int k = std::max(z - 1, 0); k < std::min(z + 2, cells[2]); ++k)
      for (int j = std::max(y - 1, 0); j < std::min(y + 2, cells[1]); ++j)
        for (int i = std::max(x - 1, 0); i < std::min(x + 2, cells[0]); ++i) {
          const std::int64_t cell = i + j * strides[1] + k * strides[2];
          if (problem.regions[cell] != metal) continue;
          problem.regions[cell] = region;
          front.push(cell);
        }
  }
}

/// Deals the islands of metal out among eight electrodes at random voltages.
void wire_up_islands(Problem& problem, Random& random) {
  int islands = 0;
  for (std::int64_t cell = 0; cell < std::ssize(problem.regions); ++cell)
    if (problem.regions[cell] == metal)
      flood(problem, cell, static_cast<Region>(islands++ % most_electrodes + 1));
  problem.electrodes.resize(std::min(islands, most_electrodes));
  for (int number = 0; Electrode & electrode : problem.electrodes) {
    electrode.name = "electrode " + std::to_string(++number);
    electrode.voltage = random.between(-1000, 1000) / 10.0;
  }
}

/// Regions 1 and 2: the first and the last layer, at 0 V and 100 V.
void add_plates(Problem& problem) {
  const std::int64_t layer = strides_of(problem.domain)[problem.domain.dimensions - 1];
  std::fill_n(problem.regions.begin(), layer, Region{1});
  std::fill_n(problem.regions.rbegin(), layer, Region{2});
  problem.electrodes = {{"bottom", 0, {}, {}}, {"top", 100, {}, {}}};
}

void blobs(Problem& problem, Random& random) {
  const SmoothNoise noise(problem.domain, problem.domain.dimensions == 2 ? 24 : 10, random);
  noise.for_each_row(painter(
      problem, [level = noise.quantile(0.9)](Region, float value) { return value > level ? metal : 0; }));
  wire_up_islands(problem, random);
  problem.sides.fill({Side::Kind::Fixed, 0});
}

void wires(Problem& problem, Random& random) {
  const Domain& domain = problem.domain;
  const auto strides = strides_of(domain);
  for (int wire = 0; wire < 16; ++wire) {
    const int along = wire % 3;
    std::int64_t first = 0;
    int length = 1;
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      const int n = domain.cells[axis];
      const bool long_axis = domain.dimensions == 3 && axis == along;
      first += strides[axis] * (long_axis ? n / 5 : random.between(n / 10, n - n / 10 - 1));
      if (long_axis) length = n - 2 * (n / 5);
    }
    for (int step = 0; step < length; ++step) problem.regions[first + step * strides[along]] = metal;
  }
  wire_up_islands(problem, random);
}

void foils(Problem& problem, Random& random) {
  const Domain& domain = problem.domain;
  const int features = domain.dimensions == 2 ? 12 : 6;
  constexpr Region inside = 1;
  SmoothNoise(domain, features, random).for_each_row(painter(problem, [](Region, float value) {
    return value > 0.3F ? inside : 0;
  }));

  // The sheet is the inside's skin. The domain's own sides make none.
  const auto strides = strides_of(domain);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const std::int64_t stride = strides[axis], block = stride * domain.cells[axis];
    for (std::int64_t first = 0; first < domain.cell_count(); first += block)
      for (std::int64_t cell = first; cell < first + block - stride; ++cell) {
        Region &low = problem.regions[cell], &high = problem.regions[cell + stride];
        if ((low == 0) != (high == 0)) (low == 0 ? high : low) = metal;
      }
  }

  SmoothNoise(domain, 2 * features, random).for_each_row(painter(problem, [](Region region, float value) {
    return region == metal && value > -0.8F ? metal : 0;
  }));
  wire_up_islands(problem, random);
}

void speckle(Problem& problem, Random& random) {
  for_each_row_of_fine_noise(problem.domain, random,
                             painter(problem, [](Region, float value) { return value > 0 ? 3 : 0; }));
  add_plates(problem);
  problem.dielectrics = {{"water", 80, {}}};
}

void composite(Problem& problem, Random& random) {
  const SmoothNoise noise(problem.domain, problem.domain.dimensions == 2 ? 64 : 16, random);
  const float low = noise.quantile(0.3), high = noise.quantile(0.8);
  noise.for_each_row(painter(problem, [=](Region, float value) {
    return value < low ? 3 : value > high ? 4 : 0;
  }));
  add_plates(problem);
  problem.dielectrics = {{"glass", 4, {}}, {"ceramic", 1e4, {}}};
}

}  // namespace

Problem make_case(std::string_view name, const Cells& cells, std::uint64_t seed) {
  constexpr std::array builders{blobs, wires, foils, speckle, composite};
  static_assert(builders.size() == geometries.size());
  const auto* found = std::ranges::find(geometries, name);
  if (found == geometries.end()) throw InputError("the suite has no geometry named " + std::string(name));

  Problem problem;
  problem.domain = domain_of(cells);
  problem.sides.fill({Side::Kind::Insulating, 0});
  problem.regions.resize(problem.domain.cell_count());
  Random random(seed);
  builders[found - geometries.begin()](problem, random);
  return problem;
}

Domain domain_of(const Cells& cells) {
  if (cells.size() < 2 || cells.size() > 3 || std::ranges::min(cells) < 1)
    throw InputError("a grid has two or three positive sizes, not " + size_name(cells));
  if (std::accumulate(cells.begin(), cells.end(), 1.0, std::multiplies{}) > 1e15)
    throw InputError("no machine holds a grid of " + size_name(cells));
  Domain domain;
  domain.dimensions = static_cast<int>(cells.size());
  std::ranges::copy(cells, domain.cells.begin());
  return domain;
}

Cells parse_size(const std::string& text) {
  Cells cells;
  std::istringstream parts(text);
  for (std::string part; std::getline(parts, part, 'x');)
    std::from_chars(part.data(), part.data() + part.size(), cells.emplace_back());
  if (size_name(cells) != text) throw InputError("a size is NXxNY or NXxNYxNZ, not \"" + text + '"');
  domain_of(cells);
  return cells;
}

std::string size_name(const Cells& cells) {
  std::string name;
  for (const int count : cells) name += (name.empty() ? "" : "x") + std::to_string(count);
  return name;
}

}  // namespace voltgrid::bench
