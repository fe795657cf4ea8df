#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "io/result/fields.hpp"

namespace voltgrid::plot {

/// The cells with this index along the axis `normal`. A 2D grid is its own slice.
struct Slice {
  int normal = 2;
  int index = 0;

  /// Those that run to the right and upwards in a picture.
  [[nodiscard]] std::array<int, 2> axes() const { return {normal == 0 ? 1 : 0, normal == 2 ? 1 : 2}; }
};

/// A slice shrunk to a picture's size: the means over blocks of cells, in rows from the bottom.
struct Raster {
  std::array<int, 2> cells{}, block{}, size{};
  std::vector<double> means;
  double lowest = 0, highest = 0;  ///< Of the cells themselves.

  [[nodiscard]] bool empty() const { return means.empty(); }
  [[nodiscard]] const double* row(int y) const {
    return means.data() + static_cast<std::size_t>(y) * size[0];
  }
};

/// Makes rasters of one slice that have at most `pixels` blocks on each axis.
struct Shrinker {
  const io::Fields& fields;
  Slice slice;
  std::array<int, 2> pixels;

  [[nodiscard]] Raster potential() const;
  [[nodiscard]] Raster field_strength() const;
  /// 1 in metal, else 0.
  [[nodiscard]] Raster metal() const;
  /// A dielectric's number from 1, else 0.
  [[nodiscard]] Raster dielectrics() const;
};

}  // namespace voltgrid::plot
