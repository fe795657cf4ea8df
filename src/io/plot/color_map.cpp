#include "io/plot/color_map.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace voltgrid::plot {
namespace {

/// From lightness, chroma and hue (degrees) in Ottosson's Oklab, where equal steps look equal.
Color from_oklch(double lightness, double chroma, double hue) {
  const double angle = hue * std::numbers::pi / 180;
  const double a = chroma * std::cos(angle), b = chroma * std::sin(angle);
  const double l = std::pow(lightness + 0.39634 * a + 0.21580 * b, 3);
  const double m = std::pow(lightness - 0.10556 * a - 0.06385 * b, 3);
  const double s = std::pow(lightness - 0.08948 * a - 1.29149 * b, 3);
  const auto encode = [](double linear) {
    linear = std::clamp(linear, 0.0, 1.0);
    const double srgb = linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
    return static_cast<std::uint8_t>(std::lround(255 * srgb));
  };
  return {encode(4.07674 * l - 3.30771 * m + 0.23097 * s), encode(-1.26844 * l + 2.60976 * m - 0.34132 * s),
          encode(-0.00420 * l - 0.70342 * m + 1.70761 * s)};
}

/// Lightness and hue change at a steady rate; chroma follows the parabola through its three values.
ColorMap spiral(std::array<double, 2> lightness, std::array<double, 3> chroma, std::array<double, 2> hue) {
  ColorMap map;
  for (std::size_t i = 0; i < map.size(); ++i) {
    const double t = static_cast<double>(i) / (map.size() - 1);
    const double bulge = 4 * t * (1 - t) * (chroma[1] - (chroma[0] + chroma[2]) / 2);
    map[i] = from_oklch(std::lerp(lightness[0], lightness[1], t), std::lerp(chroma[0], chroma[2], t) + bulge,
                        std::lerp(hue[0], hue[1], t));
  }
  return map;
}

}  // namespace

ColorMap potential_colors() { return spiral({0.30, 0.92}, {0.13, 0.095, 0.18}, {310, 100}); }

ColorMap field_colors() { return spiral({0.16, 0.96}, {0.05, 0.18, 0.10}, {275, 465}); }

Color distinct_color(std::size_t index) {
  constexpr double golden_angle = 137.508;
  return from_oklch(0.76, 0.12, 30 + golden_angle * static_cast<double>(index));
}

}  // namespace voltgrid::plot
