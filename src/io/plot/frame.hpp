#pragma once

#include <string>
#include <vector>

#include "io/plot/canvas.hpp"
#include "io/plot/color_map.hpp"

/// What surrounds a plot: its title, axes and colour bar.
namespace voltgrid::plot {

struct Axis {
  std::string label;
  double from = 0, to = 1;   ///< At the left and right, or the bottom and top. They differ.
  bool logarithmic = false;  ///< `from` and `to` are then powers of ten.
};

struct Tick {
  double share = 0;  ///< Of the way from `from` to `to`.
  std::string text;
};

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
[[nodiscard]] double round_step(double least);

/// Round values along the axis, at most about `most` of them.
[[nodiscard]] std::vector<Tick> ticks(const Axis& axis, int most);

struct ColorBar {
  Axis axis;
  ColorMap colors{};
  bool clipped_below = false, clipped_above = false;  ///< Shown as a point on that end.
};

struct PlotSize {
  int width = 0, height = 0;
  bool to_scale = true;
};

/// The plot area for a domain of these lengths. One too slender to see is stretched.
[[nodiscard]] PlotSize plot_size(double width, double height, int longer_side);

struct Figure {
  Canvas canvas;
  Rectangle area;  ///< For the plot itself.
};

/// `bar` may be null.
[[nodiscard]] Figure draw_frame(PlotSize size, std::string title, const Axis& horizontal,
                                const Axis& vertical, const ColorBar* bar);

}  // namespace voltgrid::plot
