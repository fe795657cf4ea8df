#include "io/picture/colors.hpp"

#include <cmath>
#include <set>

#include "input/support.hpp"
#include "input/writers.hpp"
#include "io/picture/labels.hpp"

namespace voltgrid::test {
namespace {

using namespace io;
using Colors = std::set<std::int64_t>;
constexpr int red = 0xff0000, green = 0x00ff00, blue = 0x0000ff, gold = 0xefcc1a, white = 0xffffff;

/// Each pixel is the mean of `fine` by `fine` points, taken in light that goes with the power `gamma`.
template <class ColorAt>
Picture rendered(int fine, double gamma, ColorAt color_at) {
  return picture_of(96, 64, 3, [&](int x, int y, int channel) {
    double sum = 0;
    for (int i = 0; i < fine; ++i)
      for (int j = 0; j < fine; ++j)
        sum +=
            std::pow(color_at(x + (i + 0.5) / fine, y + (j + 0.5) / fine) >> (16 - 8 * channel) & 255, gamma);
    return std::lround(std::pow(sum / fine / fine, 1 / gamma));
  });
}

auto discs_on(int ground) {
  return [=](double x, double y) {
    if (std::hypot(x - 25, y - 25) < 15) return red;
    if (std::hypot(x - 48, y - 22) < 14) return green;
    return std::hypot(x - 72, y - 34) < 17 ? gold : ground;
  };
}

Colors colors_of(const Partition& partition) {
  Colors colors;
  for (const Part& part : partition.parts) colors.insert(part.value);
  return colors;
}

int differences(const Partition& a, const Partition& b) {
  const auto first = values_of(a), second = values_of(b);
  int count = 0;
  for (std::size_t i = 0; i < first.size(); ++i) count += first[i] != second[i] ? 1 : 0;
  return count;
}

}  // namespace

TEST_CASE("Colours are six hexadecimal digits") {
  CHECK(parse_color("#Ff000a") == 0xff000a);
  CHECK(parse_color("00ff00") == green);
  for (const char* text : {"", "#f00", "red", "#ff00000", "-f0000", "0xff00", "ff 000"})
    CHECK_FALSE(parse_color(text));
  CHECK(color_text(blue) == "#0000ff");
}

TEST_CASE("Soft edges make no extra colours, and go to the nearer side") {
  for (const int ground : {0, white})
    for (const double gamma : {1.0, 2.2}) {
      INFO(ground << ", gamma " << gamma);
      const Partition hard = find_colors(rendered(1, 1, discs_on(ground)));
      const Partition soft = find_colors(rendered(4, gamma, discs_on(ground)));
      CHECK(hard.soft_pixels == 0);
      CHECK(colors_of(soft) == Colors{ground, red, green, gold});
      CHECK(soft.soft_pixels > 200);
      CHECK(differences(hard, soft) < soft.soft_pixels / (gamma == 1 ? 8 : 2));
    }
}

TEST_CASE("A smoothed line that never reaches its colour keeps it") {
  const Picture picture = rendered(
      8, 1, [](double x, double y) { return std::abs(y - 52 - 0.1 * x) < 0.45 ? blue : discs_on(0)(x, y); });
  const Partition named = find_colors(picture, std::vector<std::int64_t>{blue});
  CHECK(colors_of(named) == Colors{0, red, green, gold, blue});
  CHECK(find_colors(picture).parts.size() == 5);
}

TEST_CASE("A line of one pixel is no blend if it is named, or unlike its neighbours") {
  const auto film = [](int color) {
    return rendered(1, 1, [=](double x, double) { return x < 9 ? red : x < 10 ? color : 0; });
  };
  CHECK(colors_of(find_colors(film(blue))) == Colors{0, red, blue});
  CHECK(colors_of(find_colors(film(0x900000))) == Colors{0, red});
  CHECK(colors_of(find_colors(film(0x900000), std::vector<std::int64_t>{0x900000})) ==
        Colors{0, red, 0x900000});
  const Picture wire = rendered(1, 1, [](double x, double y) {
    return x < 9 ? red : y > 30 && y < 31 ? 0x900000 : 0;
  });
  CHECK(colors_of(find_colors(wire)) == Colors{0, red, 0x900000});
}

TEST_CASE("Areas of nearly the same colour stay apart") {
  const Picture picture = rendered(1, 1, [](double x, double) {
    return x < 9 ? red : x < 13 ? 0xfe0000 : 0;
  });
  CHECK(colors_of(find_colors(picture)) == Colors{0, red, 0xfe0000});
}

TEST_CASE("A JPEG gives the colours that were drawn") {
  const Folder folder;
  for (const int ground : {0, white})
    for (const int quality : {60, 75, 95}) {
      INFO(ground << ", quality " << quality);
      const Picture drawn = rendered(1, 1, discs_on(ground));
      const Picture saved = read_picture(folder.write("a.jpg", jpeg_of(raster_of(drawn, 3, 8), quality)));
      const Partition named = find_colors(saved, std::vector<std::int64_t>{red, green, gold, ground});
      CHECK(colors_of(named) == Colors{ground, red, green, gold});
      CHECK(differences(named, find_colors(drawn)) < 30);
      CHECK(find_colors(saved).parts.size() == 4);
    }
}

TEST_CASE("A small area in a JPEG does not pass for a blend of its neighbours") {
  const Folder folder;
  const Picture drawn = rendered(1, 1, [](double x, double y) {
    return std::abs(x - 45) < 6 && std::abs(y - 27) < 6 ? 0x808000 : x < 45 ? red : green;
  });
  const Picture saved = read_picture(folder.write("a.jpg", jpeg_of(raster_of(drawn, 3, 8), 75)));
  CHECK(find_colors(saved, std::vector<std::int64_t>{red, green}).parts.size() == 3);
}

TEST_CASE("A thin line in a JPEG does not vanish") {
  const Folder folder;
  const Picture drawn =
      rendered(1, 1, [](double x, double y) { return y > 58 && y < 59 ? red : discs_on(0)(x, y); });
  const Partition colors =
      find_colors(read_picture(folder.write("a.jpg", jpeg_of(raster_of(drawn, 3, 8), 75))),
                  std::vector<std::int64_t>{red, green, gold});
  CHECK(colors.parts[colors.at({10, 58, 0})->part].value != 0);
}

TEST_CASE("Labels refuse colour, with its place") {
  const Picture picture = rendered(1, 1, [](double x, double y) { return x > 7 && y > 3 ? red : white; });
  CHECK(has_color(picture));
  CHECK_FALSE(has_color(rendered(1, 1, [](double, double) { return 0x808080; })));
  CHECK_THAT(refusal([&] { return find_labels(picture); }), ContainsSubstring("[7, 3]"));
}

}  // namespace voltgrid::test
