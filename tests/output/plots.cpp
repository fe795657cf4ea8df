#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <set>

#include "io/plot/field_plot.hpp"
#include "output/made_up.hpp"

using namespace voltgrid;

namespace {

std::vector<std::string> texts(const plot::Axis& axis, int most) {
  std::vector<std::string> result;
  for (const plot::Tick& tick : plot::ticks(axis, most)) result.push_back(tick.text);
  return result;
}

double luma(plot::Color color) { return 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2]; }

/// The colours down the middle column of the plot.
std::vector<plot::Color> column_of(const plot::Figure& figure) {
  std::vector<plot::Color> colors;
  for (int y = figure.area.top; y < figure.area.bottom(); ++y)
    colors.push_back(figure.canvas.at(figure.area.left + figure.area.width / 2, y));
  return colors;
}

}  // namespace

TEST_CASE("ticks are round and distinct at any scale") {
  using Texts = std::vector<std::string>;
  CHECK(texts({"", -0.3, 0.3}, 3) == Texts{"−0.2", "0", "0.2"});
  CHECK(texts({"", 0, 2e-12}, 2) == Texts{"0", "1e−12", "2e−12"});
  CHECK(texts({"", 0, 1.5e5}, 3) == Texts{"0", "5e4", "1e5", "1.5e5"});
  CHECK(texts({"", 1e6, 1e6 + 1}, 2) == Texts{"1000000", "1000000.5", "1000001"});
  CHECK(texts({"", 3, 6, true}, 10) == Texts{"1e3", "1e4", "1e5", "1e6"});
  CHECK(plot::ticks({"", 40, 0}, 4).front().share == 1);
}

TEST_CASE("colour maps grow lighter throughout") {
  for (const plot::ColorMap& map : {plot::potential_colors(), plot::field_colors()})
    for (std::size_t i = 4; i < map.size(); ++i) REQUIRE(luma(map[i]) > luma(map[i - 4]));
}

TEST_CASE("a slice takes the right cells along each axis") {
  const io::Fields fields = test::ramp({3, {5, 4, 3}});
  const auto corner = [&](plot::Slice slice, std::array<int, 2> size) {
    const plot::Raster raster = plot::Shrinker{fields, slice, {100, 100}}.potential();
    REQUIRE(raster.size == size);
    return raster.row(size[1] - 1)[1];
  };
  CHECK(corner({0, 3}, {4, 3}) == 2'001'003);
  CHECK(corner({1, 2}, {5, 3}) == 2'002'001);
  CHECK(corner({2, 1}, {5, 4}) == 1'003'001);
  CHECK(plot::Shrinker{fields, {1, 2}, {100, 100}}.field_strength().highest == 13);
}

TEST_CASE("shrinking averages blocks, the ragged last ones too, and keeps the extremes") {
  const io::Fields fields = test::ramp({2, {7, 5, 1}});
  const plot::Raster raster = plot::Shrinker{fields, {}, {3, 3}}.potential();
  CHECK(raster.means == std::vector<double>{501, 504, 506, 2501, 2504, 2506, 4001, 4004, 4006});
  CHECK(raster.lowest == 0);
  CHECK(raster.highest == 4006);
}

TEST_CASE("y runs upwards, and equipotentials lie at their voltages") {
  io::Fields fields = test::ramp({2, {10, 10, 1}});
  fields.potential =
      test::reader_of<double>(fields.domain, 1, [](test::Cell at, int) { return at[1] + 0.25; });
  plot::PlotOptions options;
  options.size = 200;
  options.contours = 0;
  const auto plain = column_of(plot::FieldPlot(fields, options).draw());
  CHECK(luma(plain.front()) > luma(plain.back()) + 100);

  options.contours = 2;
  const auto lined = column_of(plot::FieldPlot(fields, options).draw());
  std::set<int> changed;
  for (int y = 0; y < 200; ++y)
    if (lined[y] != plain[y]) changed.insert(199 - y);
  CHECK(changed == std::set{4, 5, 104, 105});  // 0 V and 5 V are at y = 0.25 and 5.25 cells.
}

TEST_CASE("a foil one cell thick shows in a shrunken picture") {
  io::Fields fields = test::ramp({2, {1500, 1500, 1}});
  fields.potential = test::reader_of<double>(fields.domain, 1, [](test::Cell, int) { return 0; });
  const int row = GENERATE(700, 703);
  fields.regions =
      test::reader_of<Region>(fields.domain, 1, [=](test::Cell at, int) { return at[1] == row; });
  plot::PlotOptions options;
  options.size = 200;
  const auto colors = column_of(plot::FieldPlot(fields, options).draw());
  const auto lightest = std::ranges::max_element(colors, {}, luma);
  CHECK(luma(*lightest) > luma(colors.front()) + 30);
  CHECK(std::abs(static_cast<double>(colors.end() - lightest) - row / 7.5) < 2);
}

TEST_CASE("the solver's error in a shielded pocket draws no lines") {
  io::Fields fields = test::ramp({2, {50, 50, 1}});
  fields.potential = test::reader_of<double>(fields.domain, 1, [](test::Cell at, int) {
    return at[1] > 40 ? 100 : 1e-7 * std::sin(at[0] * 1.3 + at[1] * 2.1);
  });
  const auto colors = column_of(plot::FieldPlot(fields, {}).draw());
  CHECK(std::set(colors.begin() + 300, colors.end()).size() == 1);
}
