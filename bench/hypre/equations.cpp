#include "hypre/equations.hpp"

#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

namespace voltgrid::bench::hypre {

Equations::Equations(Problem problem, int rank, int ranks) : problem_(std::move(problem)) {
  const auto& cells = domain().cells;
  const int axis = domain().dimensions - 1;
  if (ranks > cells[axis]) throw std::runtime_error("there are more ranks than layers of cells");
  if ((faces() + 1) * domain().cell_count() > std::numeric_limits<int>::max())
    throw std::runtime_error("the grid is too large for hypre's 32-bit indices");
  stride_ = {1, cells[0], cells[0] * cells[1]};
  upper = {cells[0] - 1, cells[1] - 1, cells[2] - 1};
  lower[axis] = static_cast<int>(std::int64_t{cells[axis]} * rank / ranks);
  upper[axis] = static_cast<int>(std::int64_t{cells[axis]} * (rank + 1) / ranks) - 1;
  begin = lower[axis] * stride_[axis];
  end = (upper[axis] + 1) * stride_[axis];

  resistance_.assign(1 + problem_.electrodes.size(), 0);
  resistance_[0] = 0.5;
  for (const Dielectric& dielectric : problem_.dielectrics)
    resistance_.push_back(0.5 / dielectric.permittivity);
}

Row Equations::row(int cell) const {
  if (is_metal(cell)) return {.diagonal = 1};
  Row row;
  const double own = resistance_[problem_.regions[cell]];
  for (int face = 0; face < faces(); ++face) {
    const int count = domain().cells[face / 2];
    if (cell / stride_[face / 2] % count == (face % 2 == 1 ? count - 1 : 0)) {
      if (problem_.sides[face].kind == Side::Kind::Fixed) row.diagonal += 1 / own;
      continue;
    }
    const Region other = problem_.regions[neighbour(cell, face)];
    const double conductance = 1 / (own + resistance_[other]);
    row.diagonal += conductance;
    if (resistance_[other] == 0)
      row.rhs += conductance * problem_.electrodes[other - 1].voltage;
    else
      row.coupling[face] = conductance;
  }
  return row;
}

double Equations::relative_residual(std::span<const double> x) const {
  double residual_squared = 0, rhs_squared = 0;
  for (int cell = 0; cell < std::ssize(x); ++cell) {
    const Row equation = row(cell);
    double residual = equation.rhs - equation.diagonal * x[cell];
    for (int face = 0; face < faces(); ++face)
      if (equation.coupling[face] != 0) residual += equation.coupling[face] * x[neighbour(cell, face)];
    residual_squared += residual * residual;
    rhs_squared += equation.rhs * equation.rhs;
  }
  return std::sqrt(rhs_squared > 0 ? residual_squared / rhs_squared : residual_squared);
}

}  // namespace voltgrid::bench::hypre
