#include "io/plot/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/plot/text.hpp"

namespace voltgrid::plot {
namespace {

constexpr int text_size = TextStyle{}.size;
constexpr int title_size = 26;
constexpr int tick_length = 7;
constexpr int gap = 12;
constexpr int bar_width = 26;
constexpr int shortest_bar = 280;

/// "2e6" for two million, if `scientific`.
std::string number_text(double value, int digits, bool scientific) {
  const int exponent =
      scientific && value != 0 ? static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-14)) : 0;
  std::string text = fmt::format("{:.{}g}", value / std::pow(10.0, exponent), digits);
  if (scientific && value != 0) text += fmt::format("e{}", exponent);
  for (std::size_t dash = text.find('-'); dash != std::string::npos; dash = text.find('-'))
    text.replace(dash, 1, "−");
  return text;
}

int widest(const std::vector<Tick>& marks) {
  int width = 0;
  for (const Tick& tick : marks) width = std::max(width, text_width(tick.text, text_size));
  return width;
}

std::vector<Tick> vertical_ticks(const Axis& axis, int height) {
  return ticks(axis, std::clamp(height / (2 * text_size), 3, 10));
}

std::vector<Tick> horizontal_ticks(const Axis& axis, int width) {
  for (int most = 10;; --most) {
    auto marks = ticks(axis, most);
    if (most == 1 || (widest(marks) + 2 * gap) * (static_cast<int>(marks.size()) - 1) <= width) return marks;
  }
}

int pixel_at(const Tick& tick, int length) {
  return static_cast<int>(std::lround(tick.share * (length + 1))) - 1;
}

/// The room that draw_vertical_axis() takes beside its rectangle.
int vertical_axis_width(const Axis& axis, int height) {
  return tick_length + widest(vertical_ticks(axis, height)) + text_size + 3 * gap;
}

/// `outwards` is -1 for the left side of `area` and 1 for the right.
void draw_vertical_axis(Canvas& canvas, Rectangle area, const Axis& axis, int outwards) {
  const int edge = outwards < 0 ? area.left - 1 : area.right();
  for (const Tick& tick : vertical_ticks(axis, area.height)) {
    const int y = area.bottom() - 1 - pixel_at(tick, area.height);
    canvas.fill({std::min(edge, edge + outwards * tick_length), y, tick_length + 1, 1}, ink);
    draw_text(canvas, edge + outwards * (tick_length + gap / 2), y, tick.text,
              {.align = outwards < 0 ? Align::End : Align::Start});
  }
  draw_text(canvas, edge + outwards * (vertical_axis_width(axis, area.height) - gap - text_size / 2),
            area.top + area.height / 2, axis.label, {.upwards = true});
}

void draw_horizontal_axis(Canvas& canvas, Rectangle area, const Axis& axis) {
  for (const Tick& tick : horizontal_ticks(axis, area.width)) {
    const int x = area.left + pixel_at(tick, area.width);
    canvas.fill({x, area.bottom(), 1, tick_length + 1}, ink);
    draw_text(canvas, x, area.bottom() + tick_length + gap + 4, tick.text);
  }
  draw_text(canvas, area.left + area.width / 2, area.bottom() + tick_length + 2 * gap + text_size,
            axis.label);
}

void draw_bar(Canvas& canvas, Rectangle area, const ColorBar& bar) {
  for (int row = 0; row < area.height; ++row)
    canvas.fill({area.left, area.bottom() - 1 - row, area.width, 1},
                bar.colors[row * bar.colors.size() / area.height]);
  canvas.surround(area, ink);
  for (int row = 0; row <= area.width / 2; ++row) {
    const auto draw_point = [&](int y, Color color) {
      canvas.fill({area.left + row - 1, y, area.width - 2 * row + 2, 1}, ink);
      canvas.fill({area.left + row, y, area.width - 2 * row, 1}, color);
    };
    if (bar.clipped_above) draw_point(area.top - 2 - row, bar.colors.back());
    if (bar.clipped_below) draw_point(area.bottom() + 1 + row, bar.colors.front());
  }
  draw_vertical_axis(canvas, area, bar.axis, 1);
}

}  // namespace

double round_step(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5})
    if (factor * power >= least * (1 - 1e-6)) return factor * power;
  return 10 * power;
}

std::vector<Tick> ticks(const Axis& axis, int most) {
  const auto [low, high] = std::minmax(axis.from, axis.to);
  const auto share = [&](double value) { return (value - axis.from) / (axis.to - axis.from); };
  if (axis.logarithmic && high - low < 2) {
    // Too few powers of ten: round values instead, at their logarithmic places.
    const Axis linear{"", std::pow(10.0, low), std::pow(10.0, high)};
    auto marks = ticks(linear, std::min(most, 5));
    for (Tick& tick : marks) tick.share = share(std::log10(std::lerp(linear.from, linear.to, tick.share)));
    return marks;
  }
  double step = round_step((high - low) / most);
  if (axis.logarithmic) step = std::max(step, 1.0);
  const double largest = std::max(std::abs(low), std::abs(high));
  const int digits = static_cast<int>(std::clamp(std::log10(largest / step) + 2, 5.0, 17.0));
  const bool scientific = axis.logarithmic ? largest > 3 : step < 1e-4 || largest >= std::pow(10.0, digits);

  std::vector<Tick> marks;
  const double first = std::ceil(low / step - 1e-6);
  for (int i = 0; i <= most && first + i <= high / step + 1e-6; ++i) {
    const double value = (first + i) * step + 0.0;  // Never -0.
    marks.push_back(
        {share(value), number_text(axis.logarithmic ? std::pow(10.0, value) : value, digits, scientific)});
  }
  return marks;
}

PlotSize plot_size(double width, double height, int longer_side) {
  const double shortest = longer_side / 12.0;
  const double shorter = longer_side * std::min(width, height) / std::max(width, height);
  const bool to_scale = shorter >= shortest;
  const int shorter_side = to_scale ? static_cast<int>(std::lround(shorter)) : longer_side / 4;
  if (width >= height) return {longer_side, shorter_side, to_scale};
  return {shorter_side, longer_side, to_scale};
}

Figure draw_frame(PlotSize size, std::string title, const Axis& horizontal, const Axis& vertical,
                  const ColorBar* bar) {
  if (!size.to_scale) title += " (not to scale)";
  const int top = title_size + 3 * gap;
  const int height = bar != nullptr ? std::max(size.height, shortest_bar) : size.height;
  const int left = vertical_axis_width(vertical, size.height);
  const int right = 3 * gap + (bar != nullptr ? bar_width + vertical_axis_width(bar->axis, height) : 0);
  const int plot_width = left + size.width + right;
  const int width = std::max(plot_width, std::min(text_width(title, title_size) + 2 * gap, 2000));

  Canvas canvas(width, top + height + tick_length + 2 * text_size + 3 * gap);
  const Rectangle area{left + (width - plot_width) / 2, top + (height - size.height) / 2, size.width,
                       size.height};
  draw_text(canvas, width / 2, top / 2, title, {.size = title_size});
  canvas.surround(area, ink);
  draw_horizontal_axis(canvas, area, horizontal);
  draw_vertical_axis(canvas, area, vertical, -1);
  if (bar != nullptr) draw_bar(canvas, {area.right() + 3 * gap, top, bar_width, height}, *bar);
  return {std::move(canvas), area};
}

}  // namespace voltgrid::plot
