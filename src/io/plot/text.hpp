#pragma once

#include <string_view>

#include "io/plot/canvas.hpp"

namespace voltgrid::plot {

enum class Align { Start, Middle, End };

struct TextStyle {
  int size = 22;  ///< A line's height, in pixels.
  Align align = Align::Middle;
  bool upwards = false;  ///< Turned to read from bottom to top.
};

/// Of one line of UTF-8, in pixels.
[[nodiscard]] int text_width(std::string_view text, int size);

/// (x, y) is at half the height of the digits, and where `style.align` says along the line.
void draw_text(Canvas& canvas, int x, int y, std::string_view text, const TextStyle& style = {});

}  // namespace voltgrid::plot
