#pragma once

#include <array>
#include <span>
#include <vector>

#include "voltgrid/problem.hpp"

namespace voltgrid::bench::hypre {

/// One cell's equation. Face 2a is the lower one along axis a, and face 2a + 1 the upper.
struct Row {
  double diagonal = 0, rhs = 0;
  std::array<double, 6> coupling{};  ///< The conductance to each neighbour that is not metal.
};

/// voltgrid's discretisation of a case of the suite: square cells, and grounded or insulating sides.
/// A metal cell's equation is x = 0.
class Equations {
 public:
  /// Each rank owns a slab of layers across the slowest axis.
  Equations(Problem problem, int rank, int ranks);

  [[nodiscard]] const Domain& domain() const { return problem_.domain; }
  [[nodiscard]] int faces() const { return 2 * domain().dimensions; }
  [[nodiscard]] int neighbour(int cell, int face) const {
    return cell + (face % 2 == 1 ? 1 : -1) * stride_[face / 2];
  }
  [[nodiscard]] bool is_metal(int cell) const { return resistance_[problem_.regions[cell]] == 0; }
  [[nodiscard]] Row row(int cell) const;
  /// |b - A x| / |b|, given x in every cell.
  [[nodiscard]] double relative_residual(std::span<const double> x) const;

  std::array<int, 3> lower{}, upper{};  ///< The first and the last cell of this rank's slab.
  int begin = 0, end = 0;               ///< Its range of cell numbers.

 private:
  Problem problem_;
  std::array<int, 3> stride_{};
  std::vector<double> resistance_;  ///< Of half a cell, by region.
};

}  // namespace voltgrid::bench::hypre
