#pragma once

#include <array>
#include <cstddef>

#include "io/plot/canvas.hpp"

namespace voltgrid::plot {

/// From the lowest value to the highest. Lightness rises evenly, so the order survives printing in grey.
using ColorMap = std::array<Color, 256>;

/// Violet through blue and green to yellow.
[[nodiscard]] ColorMap potential_colors();
/// Black through purple and orange to pale yellow.
[[nodiscard]] ColorMap field_colors();

/// Light colours, of which neighbours in the sequence differ most.
[[nodiscard]] Color distinct_color(std::size_t index);

}  // namespace voltgrid::plot
