#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace voltgrid::io {

/// A colour as a point, in units of one 8-bit step.
using Tint = std::array<float, 3>;

inline Tint rgb_tint(std::int64_t rgb) {
  return {static_cast<float>(rgb >> 16 & 255), static_cast<float>(rgb >> 8 & 255),
          static_cast<float>(rgb & 255)};
}

/// JPEG keeps luma at every pixel and smears chroma, so chroma counts for less.
inline Tint jpeg_tint(std::int64_t rgb) {
  const auto [red, green, blue] = rgb_tint(rgb);
  const float luma = 0.299F * red + 0.587F * green + 0.114F * blue;
  return {1.7F * luma, 0.4F * (blue - luma), 0.5F * (red - luma)};
}

inline Tint minus(const Tint& a, const Tint& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline float dot(const Tint& a, const Tint& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline float distance(const Tint& a, const Tint& b) { return std::sqrt(dot(minus(a, b), minus(a, b))); }

/// The mix of two tints that comes nearest to a third.
struct Blend {
  float length = 0;   ///< From one to the other.
  float share = 0;    ///< Of the second.
  float miss = 0;     ///< From the mix to the third.
  float outside = 0;  ///< How far any channel of the third is beyond both.

  Blend(const Tint& first, const Tint& second, const Tint& third) : length(distance(first, second)) {
    const Tint along = minus(second, first);
    if (length > 0) share = std::clamp(dot(minus(third, first), along) / dot(along, along), 0.0F, 1.0F);
    Tint mix{};
    for (std::size_t c = 0; c < mix.size(); ++c) {
      mix[c] = first[c] + share * along[c];
      outside = std::max(outside, (std::abs(2 * third[c] - first[c] - second[c]) - std::abs(along[c])) / 2);
    }
    miss = distance(mix, third);
  }
};

}  // namespace voltgrid::io
