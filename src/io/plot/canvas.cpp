#include "io/plot/canvas.hpp"

#include <png.h>

#include <memory>
#include <stdexcept>

namespace voltgrid::plot {

void Canvas::tint(int x, int y, Color color, float opacity) {
  if (x >= 0 && x < width_ && y >= 0 && y < height_) at(x, y) = blend(at(x, y), color, opacity);
}

void Canvas::fill(Rectangle area, Color color, float opacity) {
  for (int y = area.top; y < area.bottom(); ++y)
    for (int x = area.left; x < area.right(); ++x) tint(x, y, color, opacity);
}

void Canvas::surround(Rectangle area, Color color) {
  for (const int y : {area.top - 1, area.bottom()}) fill({area.left - 1, y, area.width + 2, 1}, color);
  for (const int x : {area.left - 1, area.right()}) fill({x, area.top, 1, area.height}, color);
}

std::string Canvas::png() const {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width_;
  image.height = height_;
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  const auto bytes = std::make_unique_for_overwrite<char[]>(size);
  if (png_image_write_to_memory(&image, bytes.get(), &size, 0, pixels_.data(), 0, nullptr) == 0)
    throw std::runtime_error(std::string("cannot encode the picture: ") + image.message);
  return {bytes.get(), size};
}

}  // namespace voltgrid::plot
