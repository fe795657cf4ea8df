#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace voltgrid::plot {

using Color = std::array<std::uint8_t, 3>;

inline constexpr Color paper{255, 255, 255};
inline constexpr Color ink{28, 28, 32};

/// In pixels from the top left.
struct Rectangle {
  int left = 0, top = 0, width = 0, height = 0;

  [[nodiscard]] int right() const { return left + width; }
  [[nodiscard]] int bottom() const { return top + height; }
};

/// `over` laid on `under`, with an opacity from 0 to 1.
[[nodiscard]] inline Color blend(Color under, Color over, float opacity) {
  const int share = static_cast<int>(opacity * 256);
  for (int c = 0; c < 3; ++c) under[c] = (under[c] * (256 - share) + over[c] * share + 128) >> 8;
  return under;
}

/// A picture in sRGB, white at first.
class Canvas {
 public:
  Canvas(int width, int height)
      : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, paper) {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] Color& at(int x, int y) { return pixels_[static_cast<std::size_t>(y) * width_ + x]; }
  [[nodiscard]] Color at(int x, int y) const { return pixels_[static_cast<std::size_t>(y) * width_ + x]; }

  // These leave out what falls outside the canvas.
  void tint(int x, int y, Color color, float opacity);
  void fill(Rectangle area, Color color, float opacity = 1);
  /// A line around the outside of `area`.
  void surround(Rectangle area, Color color);

  /// The bytes of a PNG file.
  [[nodiscard]] std::string png() const;

 private:
  int width_, height_;
  std::vector<Color> pixels_;
};

}  // namespace voltgrid::plot
