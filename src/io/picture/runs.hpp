#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "io/picture/picture.hpp"

namespace voltgrid::io {

/// One pixel's raw values. In a grey picture the three colours are equal.
struct Rgba {
  std::int64_t red = 0, green = 0, blue = 0, alpha = 0;

  bool operator==(const Rgba&) const = default;
  [[nodiscard]] bool is_grey() const { return red == green && green == blue; }
};

template <class T>
Rgba rgba_at(const Picture& picture, const T* samples) {
  const std::size_t step = picture.channels > 2 ? 1 : 0;
  return {samples[0], samples[step], samples[2 * step],
          picture.has_alpha() ? samples[picture.channels - 1] : picture.opaque};
}

inline Rgba rgba_at(const Picture& picture, int column, std::size_t row) {
  const std::size_t first = (row * picture.extent.width() + column) * picture.channels;
  return std::visit([&](const auto& samples) { return rgba_at(picture, &samples[first]); }, picture.samples);
}

/// At least half opaque.
inline bool is_visible(const Picture& picture, const Rgba& pixel) { return pixel.alpha > picture.opaque / 2; }

/// How many of the first `most` bytes are the same.
inline std::size_t common_bytes(const void* first, const void* second, std::size_t most) {
  const auto *a = static_cast<const char*>(first), *b = static_cast<const char*>(second);
  std::size_t count = 0;
  for (std::uint64_t x = 0, y = 0; count + sizeof x <= most; count += sizeof x) {
    std::memcpy(&x, a + count, sizeof x);
    std::memcpy(&y, b + count, sizeof y);
    if (x != y)
      return count + (std::endian::native == std::endian::little ? std::countr_zero(x ^ y)
                                                                 : std::countl_zero(x ^ y)) /
                         8;
  }
  while (count < most && a[count] == b[count]) ++count;
  return count;
}

/// Calls `visit(begin, end, rgba)` for each run of equal pixels in a row. A drawing has few, so all that
/// follows works on runs. They are found by comparing the row with itself, one pixel on, a word at a time.
template <class Visit>
void for_each_run(const Picture& picture, std::size_t row, Visit visit) {
  const auto scan = [&]<class T>(const std::vector<T>& samples) {
    const int width = picture.extent.cells[0];
    const std::size_t channels = picture.channels, bytes = channels * sizeof(T);
    for (int begin = 0, end = 0; begin < width; begin = end) {
      const T* pixel = &samples[(row * width + begin) * channels];
      const std::size_t same = common_bytes(pixel, pixel + channels, (width - begin - 1) * bytes);
      end = begin + 1 + static_cast<int>(channels == 1 ? same / sizeof(T) : same / bytes);
      visit(begin, end, rgba_at(picture, pixel));
    }
  };
  std::visit(scan, picture.samples);
}

/// Whether a run has three by three equal pixels around it. No soft edge does.
inline bool is_flat(const Picture& picture, std::size_t row, int begin, int end) {
  const int y = picture.extent.pixel(0, row)[1];
  if (end - begin < 3 || y == 0 || y + 1 == picture.extent.cells[1]) return false;
  const Rgba value = rgba_at(picture, begin, row);
  int columns = 0;
  for (int x = begin; x < end && columns < 3; ++x)
    columns =
        rgba_at(picture, x, row - 1) == value && rgba_at(picture, x, row + 1) == value ? columns + 1 : 0;
  return columns == 3;
}

}  // namespace voltgrid::io
