#pragma once

#include <string>
#include <vector>

namespace voltgrid::io::compare {

struct Curve {
  struct Point {
    double x = 0, y = 0;  ///< Both above zero.
    std::string tooltip;  ///< As HTML.
  };
  std::string color;
  bool dashed = false;
  std::vector<Point> points;
};

/// An <svg> element with logarithmic axes, for the report's style sheet. Empty if no curve has a point.
[[nodiscard]] std::string log_chart(const std::vector<Curve>& curves, const std::string& x_label,
                                    const std::string& y_label);

}  // namespace voltgrid::io::compare
