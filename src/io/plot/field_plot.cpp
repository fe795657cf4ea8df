#include "io/plot/field_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace voltgrid::plot {
namespace {

constexpr Color metal_color{226, 226, 230};

/// Three rows of a raster at the plot's resolution, which move up it one row at a time. Each has a pixel more
/// at both ends, so that every pixel has four neighbours.
class Window {
 public:
  /// `smooth` interpolates between the blocks' centres; otherwise each block is a flat tile.
  Window(const Raster& raster, PlotSize size, bool smooth) : raster_(raster), size_(size), smooth_(smooth) {
    for (auto& row : rows_) row.resize(size.width + 2);
    if (raster.empty()) return;
    for (int x = -1; x <= size.width; ++x) columns_.push_back(locate(0, x, size.width));
    advance();
    advance();
  }

  void advance() {
    if (raster_.empty()) return;
    std::ranges::rotate(rows_, rows_.begin() + 1);
    const Between up = locate(1, next_row_++, size_.height);
    const double *below = raster_.row(up.first), *above = raster_.row(up.second);
    line_.resize(raster_.size[0]);
    for (std::size_t x = 0; x < line_.size(); ++x) line_[x] = below[x] + up.share * (above[x] - below[x]);
    std::ranges::transform(columns_, rows_[2].begin(), [&](const Between& at) {
      return line_[at.first] + at.share * (line_[at.second] - line_[at.first]);
    });
  }

  [[nodiscard]] double at(int x, int dy = 0) const { return rows_[1 + dy][x + 1]; }
  [[nodiscard]] double highest_around(int x) const {
    return std::max({at(x - 1), at(x + 1), at(x, -1), at(x, 1)});
  }
  /// Per pixel.
  [[nodiscard]] double slope(int x) const {
    const double dx = at(x + 1) - at(x - 1), dy = at(x, 1) - at(x, -1);
    return std::sqrt(dx * dx + dy * dy) / 2;
  }

 private:
  struct Between {
    int first, second;
    double share;
  };

  [[nodiscard]] Between locate(int axis, int pixel, int pixels) const {
    const int last = raster_.size[axis] - 1;
    const double place = (pixel + 0.5) / pixels * raster_.cells[axis] / raster_.block[axis];
    const int tile = std::clamp(static_cast<int>(place), 0, last);
    if (!smooth_ || last == 0) return {tile, tile, 0};
    // Past the outer centres this extrapolates, so that lines reach the edge.
    const int first = std::clamp(static_cast<int>(place - 0.5), 0, last - 1);
    return {first, first + 1, place - 0.5 - first};
  }

  const Raster& raster_;
  PlotSize size_;
  bool smooth_;
  std::vector<Between> columns_;
  std::vector<double> line_;
  std::array<std::vector<double>, 3> rows_;
  int next_row_ = -1;
};

/// Whether the values differ by more than a solve's error.
bool varies(const Raster& raster) {
  return raster.highest - raster.lowest > 1e-11 * std::max(std::abs(raster.lowest), std::abs(raster.highest));
}

/// The value that this share of the positive blocks lies below.
double positive_quantile(const Raster& raster, double share) {
  std::vector<double> values;
  constexpr std::size_t enough = 100'000;
  for (std::size_t i = 0; i < raster.means.size(); i += (raster.means.size() / enough) | 1)
    if (raster.means[i] > 0) values.push_back(raster.means[i]);
  if (values.empty()) return raster.highest > 0 ? raster.highest : 1;
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, place);
  return *place;
}

/// Widened to round numbers.
std::array<double, 2> rounded(double low, double high) {
  const double step = round_step((high - low) / 25);
  return {step * std::floor(low / step + 1e-3), step * std::ceil(high / step - 1e-3)};
}

std::array<double, 2> potential_range(const Raster& potential) {
  if (varies(potential)) return rounded(potential.lowest, potential.highest);
  const double margin = potential.lowest == 0 ? 1 : std::abs(potential.lowest) / 10;
  return rounded(potential.lowest - margin, potential.lowest + margin);
}

/// The field at a sharp corner has no bound, and would leave all the rest dark.
std::array<double, 2> strength_range(const Raster& strength, bool logarithmic) {
  if (!logarithmic) return rounded(0, positive_quantile(strength, 0.998));
  const double top = std::pow(10.0, std::ceil(std::log10(strength.highest > 0 ? strength.highest : 1)));
  const double bottom = std::pow(10.0, std::floor(std::log10(positive_quantile(strength, 0.05))));
  return {std::clamp(bottom, top * 1e-6, top / 10), top};
}

ColorBar color_bar(const Raster& shown, const PlotOptions& options) {
  const bool potential = options.quantity == Quantity::Potential;
  const auto [low, high] =
      options.range.value_or(potential ? potential_range(shown) : strength_range(shown, options.logarithmic));
  const double slack = 1e-3 * (high - low);
  const auto scaled = [&](double value) { return options.logarithmic ? std::log10(value) : value; };
  return {
      {potential ? "potential (V)" : "field strength (V/m)", scaled(low), scaled(high), options.logarithmic},
      potential ? potential_colors() : field_colors(),
      options.logarithmic || shown.lowest<low - slack, shown.highest> high + slack};
}

float unit_clamp(double value) { return static_cast<float>(value > 0 ? std::min(value, 1.0) : 0); }

/// How much of a pixel the nearest equipotential covers. `level` and `slope` are in steps between them.
float contour_coverage(double level, double slope) {
  constexpr double flat = 1e-5;  // In a shielded pocket the solver's error would draw lines of its own.
  const double distance = std::abs(level - std::nearbyint(level));
  if (slope <= flat || distance >= 1.1 * slope) return 0;
  // Lines fade out from 6 pixels apart to 2, where they would hide the colours.
  return unit_clamp(1.1 - distance / slope) * unit_clamp(1.5 - 3 * slope);
}

bool is_light(Color color) { return 2 * color[0] + 7 * color[1] + color[2] > 1650; }

}  // namespace

FieldPlot::FieldPlot(const io::Fields& fields, PlotOptions options)
    : domain_(fields.domain),
      options_(std::move(options)),
      slice_(options_.slice.value_or(Slice{2, domain_.cells[2] / 2})) {
  const auto length = [&](int axis) { return domain_.cells[axis] * domain_.cell_size[axis]; };
  size_ = plot_size(length(slice_.axes()[0]), length(slice_.axes()[1]), options_.size);

  const Shrinker shrinker{fields, slice_, {size_.width, size_.height}};
  potential_ = shrinker.potential();
  if (options_.quantity == Quantity::FieldStrength) strength_ = shrinker.field_strength();
  metal_ = shrinker.metal();
  dielectrics_ = shrinker.dielectrics();
  // A foil one cell thick must show, however many cells a pixel holds.
  const double thinnest = std::max(metal_.block[0], metal_.block[1]);
  for (double& share : metal_.means) share = std::min(1.0, share * thinnest);
}

Axis FieldPlot::length_axis(int axis) const {
  const io::LengthUnit& unit = options_.length_unit;
  const char* name = domain_.axisymmetric && axis == 1 ? "radius" : io::axis_names[axis];
  return {fmt::format("{} ({})", name, unit.name == "um" ? "µm" : unit.name),
          domain_.origin[axis] / unit.metres,
          (domain_.origin[axis] + domain_.cells[axis] * domain_.cell_size[axis]) / unit.metres};
}

std::string FieldPlot::title(double contour_step) const {
  std::string text = options_.title;
  if (domain_.dimensions == 3) {
    const Axis normal = length_axis(slice_.normal);
    const double place =
        std::lerp(normal.from, normal.to, (slice_.index + 0.5) / domain_.cells[slice_.normal]);
    text += fmt::format(" at {} = {:.6g} {}", io::axis_names[slice_.normal],
                        std::abs(place) < 1e-12 * (normal.to - normal.from) ? 0 : place,
                        options_.length_unit.name);
  }
  if (contour_step > 0) text += fmt::format(", equipotentials every {:g} V", contour_step);
  return text;
}

Figure FieldPlot::draw() const {
  const bool shows_potential = options_.quantity == Quantity::Potential;
  const ColorBar bar = color_bar(shows_potential ? potential_ : strength_, options_);
  const double span = shows_potential && options_.range ? bar.axis.to - bar.axis.from
                                                        : potential_.highest - potential_.lowest;
  const double step = options_.contours > 0 && varies(potential_) ? round_step(span / options_.contours) : 0;
  Figure figure =
      draw_frame(size_, title(step), length_axis(slice_.axes()[0]), length_axis(slice_.axes()[1]), &bar);

  const bool shrunk = metal_.block[0] > 1 && metal_.block[1] > 1;
  Window potential(potential_, size_, true), strength(strength_, size_, false);
  Window metal(metal_, size_, shrunk), dielectrics(dielectrics_, size_, false);
  const Window& shown = shows_potential ? potential : strength;
  const double per_step = step > 0 ? 1 / step : 0, per_range = 1 / (bar.axis.to - bar.axis.from);

  for (int y = 0; y < size_.height; ++y) {
    for (Window* window : {&potential, &strength, &metal, &dielectrics}) window->advance();
    Color* pixels = &figure.canvas.at(figure.area.left, figure.area.bottom() - 1 - y);
    for (int x = 0; x < size_.width; ++x) {
      const double value = bar.axis.logarithmic ? std::log10(shown.at(x)) : shown.at(x);
      Color color = bar.colors[static_cast<int>(unit_clamp((value - bar.axis.from) * per_range) * 255.99F)];
      if (const float line = contour_coverage(potential.at(x) * per_step, potential.slope(x) * per_step);
          line > 0)
        color = blend(color, is_light(color) ? ink : paper, 0.55F * line);
      if (const double edge = dielectrics.highest_around(x) - dielectrics.at(x); edge > 0)
        color = blend(color, shows_potential ? ink : paper, 0.85F * unit_clamp(edge));
      if (const double near = std::max(metal.highest_around(x), metal.at(x)); near > 0)
        color = blend(blend(color, ink, 0.8F * unit_clamp(near)), metal_color, unit_clamp(metal.at(x)));
      pixels[x] = color;
    }
  }
  return figure;
}

}  // namespace voltgrid::plot
