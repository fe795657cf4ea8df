#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "io/picture/partition.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::test {

using Catch::Matchers::ContainsSubstring;

/// The message of the InputError that `action` throws.
template <class Action>
std::string refusal(Action action) {
  try {
    static_cast<void>(action());
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

/// A temporary one.
class Folder {
 public:
  Folder() {
    std::string name = std::filesystem::temp_directory_path() / "voltgrid-input-XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    path_ = name;
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

/// From `sample(column, row, channel)`; the rows of a stack run on through its pages.
template <class Sample>
io::Picture picture_of(const io::Extent& extent, int channels, Sample sample) {
  std::vector<std::uint8_t> samples;
  for (int row = 0; row < static_cast<int>(extent.rows()); ++row)
    for (int column = 0; column < extent.cells[0]; ++column)
      for (int channel = 0; channel < channels; ++channel) samples.push_back(sample(column, row, channel));
  return {"drawing.png", extent, channels, samples};
}

template <class Sample>
io::Picture picture_of(int width, int height, int channels, Sample sample) {
  return picture_of({2, {width, height, 1}}, channels, sample);
}

/// '.' is black, '#' is white, and a digit is so many tenths of white.
inline io::Picture sketch(const std::vector<std::string>& rows) {
  return picture_of(static_cast<int>(rows[0].size()), static_cast<int>(rows.size()), 1,
                    [&](int x, int y, int) {
                      return rows[y][x] == '.' ? 0 : rows[y][x] == '#' ? 255 : 255 * (rows[y][x] - '0') / 10;
                    });
}

/// Each pixel's part's value, in reading order; -1 for background.
inline std::vector<std::int64_t> values_of(const io::Partition& partition) {
  std::vector<std::int64_t> values(partition.extent.size(), -1);
  for (std::size_t row = 0; row < partition.extent.rows(); ++row)
    for (const io::Stretch& stretch : partition.row(row))
      for (int column = stretch.begin; column < stretch.end; ++column)
        values[row * partition.extent.width() + column] = partition.parts[stretch.part].value;
  return values;
}

}  // namespace voltgrid::test
