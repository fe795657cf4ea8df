// What the solver is given: A x = b on a grid, with no word of volts or shapes.
#pragma once

#include <array>

#include "grid/catalog.hpp"
#include "solver/stencil.hpp"

namespace voltgrid::solver {

/// Unknowns outside the grid, each of which follows from the cells that it is linked to. They appear in
/// the equations only through b, which these calls rewrite.
class Elimination {
 public:
  Elimination() = default;
  Elimination(const Elimination&) = delete;
  Elimination& operator=(const Elimination&) = delete;
  Elimination(Elimination&&) = delete;
  Elimination& operator=(Elimination&&) = delete;
  virtual ~Elimination() = default;

  /// Sets b for the values that the unknowns take beside x.
  virtual void follow(const double* x) = 0;
  /// Sets b to the change that it undergoes when x changes by `step`.
  virtual void follow_step(const float* step) = 0;
  virtual void follow_step(const double* step) = 0;
};

struct System {
  grid::Catalog catalog;
  /// The pool of a Star table in double precision, whose extra coefficient is b.
  double* exact = nullptr;

  /// If set, multigrid is built on this pool instead. It may link cells that are not unknowns, to stand in
  /// for the eliminated ones. Its extra coefficient is a diagonal term that is added to the preconditioner.
  double* stand_in = nullptr;
  bool leaks_are_positive = true;
  Elimination* elimination = nullptr;

  std::array<double, 3> spacing{1, 1, 1};
  /// The largest conductance over the smallest, roughly.
  double contrast = 1;
  /// Constants solve A x = 0. The right-hand side must then sum to zero.
  bool singular = false;

  [[nodiscard]] const Layout& layout() const { return catalog.layout; }
};

/// What changes from one solve to the next, besides b in the table.
struct Drive {
  const double* sources = nullptr;  ///< If set, one more term of b for each cell.
  double outside_norm = 0;          ///< Of the eliminated unknowns' own right-hand sides.

  double start = 0;    ///< The first guess in every cell,
  bool exact = false;  ///< which is known to be the answer.
  /// If not negative, x already holds a guess with at most this error.
  double guess_error = -1;

  /// Values that count towards the solution's range although no unknown need take them. Empty if low > high.
  double low = 1, high = 0;
};

}  // namespace voltgrid::solver
