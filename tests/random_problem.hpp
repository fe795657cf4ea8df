#pragma once

#include <array>
#include <random>

#include "voltgrid/problem.hpp"

namespace voltgrid::testing {

/// Uniform in [low, high), and the same with every standard library.
inline double uniform(std::mt19937& random, double low, double high) {
  return low + (high - low) * static_cast<double>(random()) / 0x1p32;
}

/// Small boxes of three electrodes and two dielectrics, scattered over cells of unequal edges, between sides
/// of random kinds. `cells[2]` is 0 for 2D.
inline Problem random_problem(unsigned seed, std::array<int, 3> cells) {
  std::mt19937 random(seed);
  Problem problem;
  Domain& domain = problem.domain;
  domain.dimensions = cells[2] == 0 ? 2 : 3;
  domain.cells = {cells[0], cells[1], std::max(cells[2], 1)};
  problem.surface = random() % 4 == 0 ? Surface::Center : Surface::Edge;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    domain.cell_size[axis] = random() % 3 == 0 ? uniform(random, 1, 6) : 1;
    const bool periodic = random() % 3 == 0;
    for (int face = 2 * axis; face < 2 * axis + 2; ++face)
      problem.sides[face] = {periodic            ? Side::Kind::Periodic
                             : random() % 2 == 0 ? Side::Kind::Fixed
                                                 : Side::Kind::Insulating,
                             uniform(random, -1, 1)};
  }
  for (const char* name : {"a", "b", "c"})
    problem.electrodes.push_back({name, uniform(random, -1, 1), {}, {}});
  problem.dielectrics = {{"low", uniform(random, 1, 5), {}}, {"high", uniform(random, 10, 100), {}}};

  problem.regions.resize(domain.cell_count());
  for (int box = 14; box >= 0; --box) {
    const auto region = static_cast<Region>(box % 5 + 1);
    std::array<int, 3> low{}, high{};
    for (int axis = 0; axis < 3; ++axis) {
      const int n = domain.cells[axis];
      low[axis] = static_cast<int>(random() % n);
      high[axis] = std::min(n, low[axis] + 1 + static_cast<int>(random() % (n / (region > 3 ? 2 : 8) + 1)));
    }
    for (int z = low[2]; z < high[2]; ++z)
      for (int y = low[1]; y < high[1]; ++y)
        for (int x = low[0]; x < high[0]; ++x)
          problem.regions[(z * domain.cells[1] + y) * domain.cells[0] + x] = region;
  }
  return problem;
}

}  // namespace voltgrid::testing
