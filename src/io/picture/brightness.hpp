#pragma once

#include <cstdint>

#include "io/picture/blobs.hpp"
#include "io/picture/runs.hpp"

namespace voltgrid::io {

/// A picture seen in black and white, under the options that say how.
class Brightness {
 public:
  Brightness(const Picture& picture, const BlobOptions& options)
      : white_(static_cast<double>(picture.white)),
        opaque_(picture.opaque),
        invert_(options.invert.value_or(false)),
        threshold_(options.threshold.value_or(0.5)) {
    if (threshold_ < 1) threshold_ *= white_;
  }

  /// The grey value, with the luma weights of JPEG, over a background that is vacuum.
  [[nodiscard]] double grey(const Rgba& pixel) const {
    const double luma =
        pixel.is_grey() ? static_cast<double>(pixel.red)
                        : static_cast<double>(299 * pixel.red + 587 * pixel.green + 114 * pixel.blue) / 1000;
    if (pixel.alpha == opaque_) return luma;
    const double vacuum = invert_ ? white_ : 0;
    return vacuum + (luma - vacuum) * static_cast<double>(pixel.alpha) / static_cast<double>(opaque_);
  }

  [[nodiscard]] bool is_blob(double grey) const { return (grey >= threshold_) != invert_; }
  [[nodiscard]] bool is_pure(double grey) const { return grey == 0 || grey == white_; }
  /// From 0 for vacuum to 1 for a blob.
  [[nodiscard]] double share(double grey) const { return invert_ ? 1 - grey / white_ : grey / white_; }

 private:
  double white_;
  std::int64_t opaque_;
  bool invert_;
  double threshold_;
};

}  // namespace voltgrid::io
