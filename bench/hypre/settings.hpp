#pragma once

#include <array>
#include <string_view>

namespace voltgrid::bench::hypre {

/// A preconditioner for hypre's conjugate gradients.
struct Setting {
  std::string_view name;
  bool algebraic = false;  ///< BoomerAMG; the rest is for PFMG.
  int relaxation = 1;      ///< 1 is weighted Jacobi, 2 is red-black Gauss-Seidel.
  bool galerkin = false;   ///< Or else coarse operators that keep 5 or 7 points.
  bool skip = false;       ///< Relax only on every D-th level, as suits an isotropic problem.
};

/// No one setting is best on every geometry.
inline constexpr std::array<Setting, 4> settings{{{"pfmg-jacobi", false, 1, false, true},
                                                  {"pfmg-redblack", false, 2, false, true},
                                                  {"pfmg-galerkin", false, 1, true, false},
                                                  {"boomeramg", true}}};

}  // namespace voltgrid::bench::hypre
