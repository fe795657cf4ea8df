#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "voltgrid/problem.hpp"

// Random fields, made a row at a time so that a large grid needs no array of them. They use only integers
// and IEEE arithmetic, never <random>'s distributions or libm, whose results differ between platforms.
namespace voltgrid::bench {

/// The SplitMix64 stream of Steele, Lea and Flood.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits();
  /// From `first` to `last`, both included.
  int between(int first, int last);
  /// Close to a standard normal: the sum of eight random bytes, centred and scaled.
  float normal();

 private:
  std::uint64_t state_;
};

/// Called with the index of a row's first cell, and the field along that row.
using RowVisitor = std::function<void(std::size_t, std::span<const float>)>;

/// A cubic spline through `features` normal values along each axis.
class SmoothNoise {
 public:
  SmoothNoise(const Domain& domain, int features, Random& random);

  void for_each_row(const RowVisitor& visit) const;
  /// The value that this share of the cells lies below.
  [[nodiscard]] float quantile(double share) const;

 private:
  /// The four spline coefficients that reach one cell of an axis, and their weights.
  struct Taps {
    std::array<int, 4> index{};
    std::array<float, 4> weight{1, 0, 0, 0};
  };
  static std::vector<Taps> taps_along(int cells, int features);
  void visit_rows(int step, const RowVisitor& visit) const;

  Domain domain_;
  int features_;
  std::vector<float> coefficients_;
  std::array<std::vector<Taps>, 3> taps_;
};

/// White noise under a Gaussian blur whose standard deviation is 1.5 cells.
void for_each_row_of_fine_noise(const Domain& domain, Random& random, const RowVisitor& visit);

}  // namespace voltgrid::bench
