#include <algorithm>

#include "io/picture/decoders.hpp"

namespace voltgrid::io {

int orientation_in(std::span<const unsigned char> exif) {
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < bytes && at + bytes <= exif.size(); ++i)
      value = value << 8 | exif[exif[0] == 'M' ? at + i : at + bytes - 1 - i];
    return value;
  };
  constexpr std::size_t orientation_tag = 274, entry_bytes = 12;
  const std::size_t directory = number(4, 4);
  for (std::size_t entry = 0; entry < number(directory, 2); ++entry) {
    const std::size_t at = directory + 2 + entry * entry_bytes;
    if (const auto value = number(at + 8, 2); number(at, 2) == orientation_tag && value >= 1 && value <= 8)
      return static_cast<int>(value);
  }
  return 1;
}

Extent Decoding::shown_extent() const {
  Extent extent = picture.extent;
  if (exif_orientation > 4) std::swap(extent.cells[0], extent.cells[1]);
  return extent;
}

void Decoding::turn_upright() {
  if (exif_orientation == 1) return;
  const Extent stored = picture.extent, shown = shown_extent();
  const bool mirror_columns = exif_orientation % 4 >= 2;
  const bool mirror_rows = exif_orientation % 4 == 3 || exif_orientation % 4 == 0;
  const auto rearrange = [&]<class T>(std::vector<T>& samples) {
    auto upright = large_vector<T>(samples.size());
    T* next = upright.data();
    for (std::size_t row = 0; row < shown.rows(); ++row)
      for (int column = 0; column < shown.cells[0]; ++column) {
        Pixel from = shown.pixel(column, row);
        if (mirror_columns) from[0] = shown.cells[0] - 1 - from[0];
        if (mirror_rows) from[1] = shown.cells[1] - 1 - from[1];
        if (exif_orientation > 4) std::swap(from[0], from[1]);
        const std::size_t pixel = stored.row_of(from) * stored.width() + from[0];
        next = std::copy_n(&samples[pixel * picture.channels], picture.channels, next);
      }
    samples = std::move(upright);
  };
  std::visit(rearrange, picture.samples);
  picture.extent = shown;
}

}  // namespace voltgrid::io
