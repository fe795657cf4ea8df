#include "io/compare/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace voltgrid::io::compare {
namespace {

constexpr int width = 340, height = 230, left = 54, right = width - 16, top = 10, bottom = height - 40;

/// Whole decades, mapped to the pixels from `start` to `end`.
struct Axis {
  double start, end;
  double low = HUGE_VAL, high = -HUGE_VAL;

  void include(double value) {
    const double decade = std::floor(std::log10(value));
    low = std::min(low, decade);
    high = std::max(high, decade + 1);
  }
  [[nodiscard]] double at_decade(double decade) const {
    return start + (end - start) * (decade - low) / (high - low);
  }
  [[nodiscard]] double at(double value) const { return at_decade(std::log10(value)); }
};

std::string power_of_ten(int decade, double x, double y, const char* anchor) {
  return fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="{}">10<tspan dy="-5">{}</tspan></text>)", x,
                     y, anchor, decade);
}

}  // namespace

std::string log_chart(const std::vector<Curve>& curves, const std::string& x_label,
                      const std::string& y_label) {
  Axis x{left, right}, y{bottom, top};
  for (const Curve& curve : curves)
    for (const Curve::Point& point : curve.points) {
      x.include(point.x);
      y.include(point.y);
    }
  if (x.low > x.high) return "";

  std::string grid, svg = fmt::format(R"(<svg viewBox="0 0 {} {}" role="img">)", width, height);
  for (auto decade = static_cast<int>(x.low); decade <= x.high; ++decade) {
    grid += fmt::format("M{:.1f} {}V{}", x.at_decade(decade), top, bottom);
    svg += power_of_ten(decade, x.at_decade(decade), bottom + 18, "middle");
  }
  for (auto decade = static_cast<int>(y.low); decade <= y.high; ++decade) {
    grid += fmt::format("M{} {:.1f}H{}", left, y.at_decade(decade), right);
    svg += power_of_ten(decade, left - 5, y.at_decade(decade) + 5, "end");
  }
  svg += fmt::format(R"svg(<path class="grid" d="{}"/><text x="{}" y="{}" text-anchor="middle">{}</text>)svg"
                     R"svg(<text transform="translate(12 {}) rotate(-90)" text-anchor="middle">{}</text>)svg",
                     grid, (left + right) / 2, height - 5, x_label, (top + bottom) / 2, y_label);

  for (const Curve& curve : curves) {
    if (curve.points.empty()) continue;
    std::string line, marks;
    for (const Curve::Point& point : curve.points) {
      line += fmt::format("{:.1f},{:.1f} ", x.at(point.x), y.at(point.y));
      marks += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5"><title>{}</title></circle>)",
                           x.at(point.x), y.at(point.y), point.tooltip);
    }
    svg += fmt::format(R"(<g color="{}" class="{}"><polyline points="{}"/>{}</g>)", curve.color,
                       curve.dashed ? "dashed" : "solid", line, marks);
  }
  return svg + "</svg>";
}

}  // namespace voltgrid::io::compare
