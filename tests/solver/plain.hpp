// Multigrid as the textbook has it: sequential, on sparse matrices, in double precision.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "difference.hpp"

namespace voltgrid::plain {

using Vector = std::vector<double>;
using Matrix = std::vector<std::map<int, double>>;
using Triple = std::array<int, 3>;

struct Grid {
  Triple cells;
  std::array<bool, 3> periodic;

  [[nodiscard]] int size() const { return cells[0] * cells[1] * cells[2]; }
  [[nodiscard]] Triple place(int i) const {
    return {i % cells[0], i / cells[0] % cells[1], i / cells[0] / cells[1]};
  }
  /// -1 outside.
  [[nodiscard]] int index(Triple place, const Triple& offset = {}) const {
    for (int axis = 0; axis < 3; ++axis) {
      place[axis] += offset[axis];
      if (periodic[axis]) place[axis] = (place[axis] + cells[axis]) % cells[axis];
      if (place[axis] < 0 || place[axis] >= cells[axis]) return -1;
    }
    return (place[2] * cells[1] + place[1]) * cells[0] + place[0];
  }
};

/// A cell's conductances by offset, with its leak at offset zero.
using Stencil = std::map<Triple, double>;

inline Matrix matrix_of(const Grid& grid, const std::vector<Stencil>& stencils) {
  Matrix a(grid.size());
  for (int i = 0; i < grid.size(); ++i)
    for (const auto& [offset, g] : stencils[i]) {
      a[i][i] += g;
      if (offset != Triple{} && g != 0) a.at(i)[grid.index(grid.place(i), offset)] -= g;
    }
  return a;
}

inline Vector times(const Matrix& a, const Vector& x) {
  Vector y(a.size());
  for (std::size_t i = 0; i < a.size(); ++i)
    for (const auto& [j, value] : a[i]) y[i] += value * x.at(j);
  return y;
}

inline Matrix transposed(const Matrix& a, int columns) {
  Matrix t(columns);
  for (std::size_t i = 0; i < a.size(); ++i)
    for (const auto& [j, value] : a[i]) t.at(j)[static_cast<int>(i)] = value;
  return t;
}

inline double dot(const Vector& a, const Vector& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

/// The largest difference, over the largest entry of `expected`.
inline double distance(const Vector& actual, const Vector& expected) {
  return voltgrid::testing::largest_difference(actual, expected) /
         std::max(voltgrid::testing::largest_difference(expected, Vector(expected.size())), 1e-300);
}

/// Operator-dependent interpolation, one fine cell at a time, those with the fewest odd indices first.
inline Matrix interpolation(const Grid& fine, const Grid& coarse, const std::vector<Stencil>& stencils) {
  Matrix p(fine.size());
  for (int odd_axes = 0; odd_axes <= 3; ++odd_axes)
    for (int i = 0; i < fine.size(); ++i) {
      Triple place = fine.place(i), odd{}, under = place;
      for (int axis = 0; axis < 3; ++axis) {
        if (coarse.cells[axis] == fine.cells[axis]) continue;
        odd[axis] = place[axis] % 2;
        under[axis] /= 2;
      }
      if (odd[0] + odd[1] + odd[2] != odd_axes) continue;
      if (odd_axes == 0) {
        if (std::ranges::any_of(stencils[i], [](const auto& entry) { return entry.second != 0; }))
          p[i][coarse.index(under)] = 1;
        continue;
      }
      Stencil collapsed;
      for (const auto& [offset, g] : stencils[i])
        collapsed[{offset[0] * odd[0], offset[1] * odd[1], offset[2] * odd[2]}] += g;
      collapsed.erase(Triple{});
      double total = std::max(stencils[i].at({}), 0.0);
      for (const auto& [offset, g] : collapsed) total += std::max(g, 0.0);
      for (const auto& [offset, g] : collapsed)
        if (g > 0)
          for (const auto& [j, weight] : p.at(fine.index(place, offset))) p[i][j] += g / total * weight;
    }
  return p;
}

}  // namespace voltgrid::plain
