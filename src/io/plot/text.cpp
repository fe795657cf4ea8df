#include "io/plot/text.hpp"

#include <stb_truetype.h>

#include <bit>
#include <cmath>
#include <stdexcept>
#include <vector>

// Built in, so that pictures look the same on a machine that has no fonts.
asm(".pushsection .rodata\n"
    ".balign 4\n"
    "voltgrid_font: .incbin \"" VOLTGRID_FONT
    "\"\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const unsigned char voltgrid_font[];

namespace voltgrid::plot {
namespace {

const stbtt_fontinfo* font() {
  static const stbtt_fontinfo info = [] {
    stbtt_fontinfo loaded{};
    if (stbtt_InitFont(&loaded, voltgrid_font, 0) == 0)
      throw std::runtime_error("this build's font, " VOLTGRID_FONT ", is not a TrueType font");
    return loaded;
  }();
  return &info;
}

std::vector<int> code_points(std::string_view text) {
  std::vector<int> points;
  for (const unsigned char byte : text) {
    const int ones = std::countl_one(byte);
    if (ones == 1 && !points.empty())
      points.back() = (points.back() & 0x7fff) << 6 | (byte & 0x3f);
    else
      points.push_back(byte & 0x7f >> ones);
  }
  return points;
}

float scale_for(int size) { return stbtt_ScaleForPixelHeight(font(), static_cast<float>(size)); }

int advance(int point, float scale) {
  int units = 0;
  stbtt_GetCodepointHMetrics(font(), point, &units, nullptr);
  return static_cast<int>(std::lround(scale * static_cast<float>(units)));
}

}  // namespace

int text_width(std::string_view text, int size) {
  int width = 0;
  for (const int point : code_points(text)) width += advance(point, scale_for(size));
  return width;
}

void draw_text(Canvas& canvas, int x, int y, std::string_view text, const TextStyle& style) {
  const float scale = scale_for(style.size);
  const int baseline = (style.size * 5 + 8) / 16;  // Digits are 5/8 of a line high.
  int pen = -text_width(text, style.size) * static_cast<int>(style.align) / 2;
  for (const int point : code_points(text)) {
    Rectangle box;
    unsigned char* coverage =
        stbtt_GetCodepointBitmap(font(), scale, scale, point, &box.width, &box.height, &box.left, &box.top);
    for (int row = 0; row < box.height; ++row)
      for (int column = 0; column < box.width; ++column) {
        const int along = pen + box.left + column, down = baseline + box.top + row;
        canvas.tint(x + (style.upwards ? down : along), y + (style.upwards ? -along : down), ink,
                    static_cast<float>(coverage[row * box.width + column]) / 255);
      }
    stbtt_FreeBitmap(coverage, nullptr);
    pen += advance(point, scale);
  }
}

}  // namespace voltgrid::plot
