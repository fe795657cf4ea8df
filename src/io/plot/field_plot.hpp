#pragma once

#include <array>
#include <optional>
#include <string>

#include "io/plot/frame.hpp"
#include "io/plot/raster.hpp"
#include "io/run/run.hpp"

namespace voltgrid::plot {

enum class Quantity { Potential, FieldStrength };

struct PlotOptions {
  std::string title;
  io::LengthUnit length_unit;
  Quantity quantity = Quantity::Potential;
  std::optional<Slice> slice;                  ///< In 3D; by default, halfway along z.
  std::optional<std::array<double, 2>> range;  ///< Of the colours; rising, and positive if logarithmic.
  bool logarithmic = false;                    ///< Field strength only.
  int contours = 25;                           ///< At most about this many equipotentials.
  int size = 1000;                             ///< The plot area's longer side, in pixels.
};

/// A potential or field strength in colour, under equipotentials, electrodes and the dielectrics' outlines.
class FieldPlot {
 public:
  /// Reads all that it needs, so draw() may run while the fields change.
  FieldPlot(const io::Fields& fields, PlotOptions options);

  [[nodiscard]] Figure draw() const;

 private:
  [[nodiscard]] Axis length_axis(int axis) const;
  [[nodiscard]] std::string title(double contour_step) const;

  Domain domain_;
  PlotOptions options_;
  Slice slice_;
  PlotSize size_;
  Raster potential_, strength_, metal_, dielectrics_;
};

}  // namespace voltgrid::plot
