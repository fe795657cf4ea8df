// The bytes that each kernel must move for each cell of the finest grid: every array that it reads, once, and
// every array that it writes, once. Coefficients are left out, since most geometry keeps them in the cache.
#pragma once

namespace voltgrid::bench::bytes {

inline constexpr double triad = 3 * 8;
inline constexpr double jacobi = 2 * 8;
inline constexpr double gauss_seidel = 2 * jacobi;  // Each colour passes over every cache line.

inline constexpr double presmooth = 2 * 4;
inline constexpr double smooth = 3 * 4;
inline constexpr double residual = 3 * 4;
/// `coarse` is the next level's share of the cells.
constexpr double restrict(double coarse) { return 4 + 4 * coarse; }
constexpr double prolong(double coarse) { return 2 * 4 + 4 * coarse; }
/// On one level, with a smoother of degree 2.
constexpr double cycle(double coarse) {
  return presmooth + residual + restrict(coarse) + prolong(coarse) + 2 * smooth;
}

inline constexpr double products = 3 * 4;
inline constexpr double advance = 3 * 4 + 2 * 8;
inline constexpr double true_residual = 8 + 4;

}  // namespace voltgrid::bench::bytes
