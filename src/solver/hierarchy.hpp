#pragma once

#include <vector>

#include "grid/beside.hpp"
#include "solver/bottom.hpp"
#include "solver/level.hpp"
#include "solver/system.hpp"

namespace voltgrid::solver {

/// The levels of black-box multigrid (Dendy, 1982), from the system's own grid down to a few cells.
template <int D, class Real>
struct Hierarchy {
  /// Takes the memory that depends only on the grid.
  Hierarchy(grid::Workspace& workspace, const Layout& finest, std::array<double, 3> spacing);

  /// Computes every level's interpolation and operator.
  void set_up(grid::Workspace& workspace, const System& system);

  /// Where the coefficients lie. They move only when set_up() finds more distinct runs than ever before.
  [[nodiscard]] std::vector<const Real*> pools() const {
    std::vector<const Real*> all;
    for (const Level<Real>& level : levels)
      all.insert(all.end(), {level.operator_pool.data, level.weight_pool.data});
    return all;
  }

  std::vector<Level<Real>> levels;    ///< At least two.
  Inverse<Real>* inverse;             ///< Of the last.
  grid::Buffer<grid::Beside> beside;  ///< For set_up().
};

}  // namespace voltgrid::solver
