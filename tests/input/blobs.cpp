#include "io/picture/blobs.hpp"

#include <cmath>
#include <random>

#include "input/support.hpp"

namespace voltgrid::test {
namespace {

using namespace io;
using Values = std::vector<std::int64_t>;

/// The definition: a flood fill from each white pixel in reading order.
Values flooded(const Picture& picture) {
  const Extent& extent = picture.extent;
  const auto& samples = std::get<std::vector<std::uint8_t>>(picture.samples);
  Values numbers(samples.size(), -1);
  std::int64_t count = 0;
  for (std::size_t seed = 0; seed < samples.size(); ++seed) {
    if (samples[seed] == 0 || numbers[seed] > 0) continue;
    ++count;
    for (std::vector stack{extent.pixel(static_cast<int>(seed % extent.width()), seed / extent.width())};
         !stack.empty();) {
      const Pixel p = stack.back();
      stack.pop_back();
      const std::size_t i = extent.row_of(p) * extent.width() + p[0];
      if (!extent.contains(p) || samples[i] == 0 || numbers[i] > 0) continue;
      numbers[i] = count;
      for (int n = 0; n < 27; ++n)
        stack.push_back({p[0] + n % 3 - 1, p[1] + n / 3 % 3 - 1, p[2] + n / 9 - 1});
    }
  }
  return numbers;
}

/// Each pixel is as bright as the share of it that is `inside`.
template <class Inside>
Picture smoothed(int width, int height, Inside inside) {
  return picture_of(width, height, 1, [&](int x, int y, int) {
    int count = 0;
    for (int i = 0; i < 16; ++i)
      for (int j = 0; j < 16; ++j) count += inside(x + (i + 0.5) / 16, y + (j + 0.5) / 16) ? 1 : 0;
    return count * 255 / 256;
  });
}

}  // namespace

TEST_CASE("Blobs join by corners and are numbered in reading order") {
  const Partition blobs = find_blobs(sketch({"..#.#", "#..#.", "#...."})).partition;
  CHECK(values_of(blobs) == Values{-1, -1, 1, -1, 1, 2, -1, -1, 1, -1, 2, -1, -1, -1, -1});
  CHECK(blobs.parts[0].pixels == 3);
  CHECK(blobs.numbers() == std::vector<std::uint32_t>{2, 0, 0, 0, 0, 2, 0, 0, 1, 0, 0, 0, 1, 0, 1});
}

TEST_CASE("Blobs agree with a flood fill on random pictures and stacks") {
  std::mt19937 random(1);
  for (const Extent& extent : {Extent{2, {67, 41, 1}}, Extent{2, {1, 50, 1}}, Extent{2, {50, 1, 1}},
                               Extent{3, {19, 11, 7}}, Extent{3, {9, 1, 9}}})
    for (const unsigned percent : {0, 5, 12, 40, 60, 95, 100}) {
      INFO(size_text(extent) << ", " << percent << "% white");
      const Picture picture =
          picture_of(extent, 1, [&](int, int, int) { return random() % 100 < percent ? 255 : 0; });
      const Partition blobs = find_blobs(picture).partition;
      const Values expected = flooded(picture);
      CHECK(values_of(blobs) == expected);
      for (const Part& blob : blobs.parts) {
        REQUIRE(expected[extent.row_of(blob.inside) * extent.width() + blob.inside[0]] == blob.value);
        REQUIRE(std::ranges::count(expected, blob.value) == blob.pixels);
      }
    }
}

TEST_CASE("A blob's own pixel is away from its edge") {
  CHECK(find_blobs(sketch({".#####", ".#####", ".#####"})).partition.parts[0].inside == Pixel{3, 1, 0});
}

TEST_CASE("Grey edges go to the nearer side and are counted") {
  const Blobs blobs = find_blobs(sketch({"..4#6...", ".26#4..."}));
  CHECK(values_of(blobs.partition) == Values{-1, -1, -1, 1, 1, -1, -1, -1, -1, -1, 1, 1, -1, -1, -1, -1});
  CHECK(blobs.partition.soft_pixels == 5);
  CHECK(blobs.doubts.grey_areas.empty());
}

TEST_CASE("Smoothed discs, tips and thin lines make no extra blobs and raise no doubt") {
  const Blobs blobs = find_blobs(smoothed(120, 90, [](double x, double y) {
    const bool wedge = x > 5 && std::abs(y - 8 - 0.2 * x) < 0.06 * (110 - x);
    const bool line = x > 5 && x < 110 && std::abs(y - 35 - 0.13 * x) < 0.35;
    return wedge || line || std::hypot(x - 40, y - 70) < 14.3;
  }));
  CHECK(blobs.partition.parts.size() == 3);
  CHECK(blobs.doubts.grey_areas.empty());
}

TEST_CASE("A wide blur is still an edge") {
  const Blobs blobs = find_blobs(picture_of(80, 80, 1, [](int x, int y, int) {
    return std::lround(127.5 * std::erfc((std::hypot(x - 40, y - 40) - 20) / 5));
  }));
  CHECK(blobs.partition.parts.size() == 1);
  CHECK(blobs.doubts.grey_areas.empty());
}

TEST_CASE("Grey areas are doubted until a threshold is given") {
  for (const int grey : {30, 100, 128, 200}) {
    INFO(grey);
    const Picture picture = picture_of(40, 12, 1, [&](int x, int y, int) {
      return y < 3 || y > 8 ? 0 : x < 9 ? 255 : x < 13 ? grey : 0;
    });
    CHECK_THAT(find_blobs(picture).doubts.grey_areas, ContainsSubstring("geometry.threshold"));
    for (const double threshold : {1.0 * grey, grey + 1.0, (grey - 0.5) / 255, (grey + 0.5) / 255}) {
      const Blobs blobs = find_blobs(picture, {{}, {}, threshold});
      CHECK(blobs.doubts.grey_areas.empty());
      CHECK(blobs.partition.parts.at(0).pixels ==
            6 * ((threshold < 1 ? 255 * threshold : threshold) <= grey ? 13 : 9));
    }
  }
}

TEST_CASE("A faint line does not vanish without a doubt") {
  for (const int grey : {30, 100}) {
    const Picture picture = picture_of(60, 9, 1, [&](int x, int y, int) {
      return x < 4 ? 255 : y == 4 ? grey : 0;
    });
    CHECK_THAT(find_blobs(picture).doubts.grey_areas, ContainsSubstring("geometry.threshold"));
  }
}

TEST_CASE("In a volume, any label between 0 and the largest is doubted") {
  Picture volume = sketch({"#1......"});
  volume.is_volume = true;
  CHECK_THAT(find_blobs(volume).doubts.grey_areas, ContainsSubstring("\"label\""));
}

TEST_CASE("A mostly white picture is doubted until invert is given either way") {
  const Picture picture = sketch({"##.#"});
  CHECK_THAT(find_blobs(picture).doubts.mostly_white, ContainsSubstring("geometry.invert"));
  for (const bool invert : {false, true}) {
    const Blobs blobs = find_blobs(picture, {invert, {}, {}});
    CHECK(blobs.doubts.mostly_white.empty());
    CHECK(values_of(blobs.partition) == (invert ? Values{-1, -1, 1, -1} : Values{1, 1, -1, 2}));
  }
}

TEST_CASE("Hundreds of specks are doubted until min_blob is given") {
  const auto specks = [](int rows) {
    return picture_of(60, 40, 1, [=](int x, int y, int) {
      return y == 39 || (y < 2 * rows && x % 2 + y % 2 == 0) ? 255 : 0;
    });
  };
  CHECK(find_blobs(specks(2)).doubts.specks.empty());
  CHECK_THAT(find_blobs(specks(10)).doubts.specks,
             ContainsSubstring("300 specks") && ContainsSubstring("geometry.min_blob"));
  const Blobs kept = find_blobs(specks(10), {{}, 1, {}}), dropped = find_blobs(specks(10), {{}, 2, {}});
  CHECK(kept.doubts.specks.empty());
  CHECK(kept.partition.parts.size() == 301);
  REQUIRE(dropped.partition.parts.size() == 1);
  CHECK(dropped.partition.parts[0].value == 1);
  CHECK(dropped.partition.dropped_blobs == 300);
}

}  // namespace voltgrid::test
