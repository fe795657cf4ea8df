#include "io/plot/numbered_plot.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "io/plot/text.hpp"

namespace voltgrid::plot {
namespace {

constexpr int longer_side = 1000;
constexpr int label_size = 20;
constexpr std::size_t most_labels_tried = 2000;

/// The pixels of the plot that a stretch covers: at least one, so that nothing vanishes.
Rectangle covered(const io::Extent& extent, Rectangle area, int begin, int end, int row) {
  const auto x = [&](std::int64_t column) { return static_cast<int>(column * area.width / extent.cells[0]); };
  const auto y = [&](std::int64_t line) { return static_cast<int>(line * area.height / extent.cells[1]); };
  return {area.left + x(begin), area.top + y(row), std::max(x(end) - x(begin), 1),
          std::max(y(row + 1) - y(row), 1)};
}

bool overlap(Rectangle a, Rectangle b) {
  return a.left <= b.right() && b.left <= a.right() && a.top <= b.bottom() && b.top <= a.bottom();
}

/// Labels sit on their parts, or beside those that they would hide.
class Labeller {
 public:
  explicit Labeller(Figure& figure) : figure_(figure) {}

  void add(Rectangle anchor, bool small, const std::string& text) {
    const Rectangle area = figure_.area;
    const int width = text_width(text, label_size) + 8, height = label_size + 2;
    const int x = anchor.left + anchor.width / 2, y = anchor.top + anchor.height / 2;
    const std::vector<Rectangle> choices{{x - width / 2, y - height / 2, width, height},
                                         {x + 3, y - height - 3, width, height},
                                         {x - width - 3, y + 3, width, height},
                                         {x + 3, y + 3, width, height},
                                         {x - width - 3, y - height - 3, width, height}};
    for (Rectangle box : std::span(choices).subspan(small ? 1 : 0)) {
      box.left = std::max(std::min(box.left, area.right() - width), area.left);
      box.top = std::max(std::min(box.top, area.bottom() - height), area.top);
      if (std::ranges::any_of(taken_, [&](Rectangle other) { return overlap(box, other); })) continue;
      taken_.push_back(box);
      figure_.canvas.fill(box, paper, 0.85F);
      figure_.canvas.surround(box, ink);
      draw_text(figure_.canvas, box.left + width / 2, box.top + height / 2, text, {.size = label_size});
      return;
    }
  }

 private:
  Figure& figure_;
  std::vector<Rectangle> taken_;
};

}  // namespace

Figure draw_numbered(const io::Partition& partition, std::span<const PartStyle> styles, int page,
                     const std::string& title) {
  const io::Extent& extent = partition.extent;
  const double width = extent.cells[0], height = extent.cells[1];
  Figure figure = draw_frame(plot_size(width, height, longer_side), title, {"column", 0, width},
                             {"row", height, 0}, nullptr);
  figure.canvas.fill(figure.area, ink);

  // A part's own pixel may be on another page; the middle of its longest stretch here then stands in.
  struct Seen {
    std::int64_t pixels = 0;
    int longest = 0;
    io::Pixel middle{};
  };
  std::vector<Seen> seen(partition.parts.size());
  for (int row = 0; row < extent.cells[1]; ++row) {
    for (const auto [begin, end, part] : partition.row(extent.row_of({0, row, page}))) {
      if (styles[part].color != ink)
        figure.canvas.fill(covered(extent, figure.area, begin, end, row), styles[part].color);
      seen[part].pixels += end - begin;
      if (end - begin > seen[part].longest)
        seen[part] = {seen[part].pixels, end - begin, {std::midpoint(begin, end - 1), row, page}};
    }
  }

  std::vector<std::size_t> order;
  for (std::size_t part = 0; part < seen.size(); ++part)
    if (seen[part].pixels > 0 && !styles[part].label.empty()) order.push_back(part);
  std::ranges::sort(order, {}, [&](std::size_t part) { return std::pair(-seen[part].pixels, part); });
  order.resize(std::min(order.size(), most_labels_tried));

  const double magnification = figure.area.width / width * figure.area.height / height;
  Labeller labeller(figure);
  for (const std::size_t part : order) {
    const io::Pixel inside = partition.parts[part].inside;
    const io::Pixel at = inside[2] == page ? inside : seen[part].middle;
    const bool small = static_cast<double>(seen[part].pixels) * magnification < 2 * label_size * label_size;
    labeller.add(covered(extent, figure.area, at[0], at[0] + 1, at[1]), small, styles[part].label);
  }
  return figure;
}

}  // namespace voltgrid::plot
