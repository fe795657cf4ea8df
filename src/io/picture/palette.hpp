#pragma once

#include <cstdint>
#include <span>

#include "io/picture/partition.hpp"

namespace voltgrid::io {

/// From the `raw` colours of a picture to those that were drawn: each pixel that smoothing or compression has
/// changed goes to the nearer of the colours that it blends.
[[nodiscard]] Partition drawn_colors(const Picture& picture, const Partition& raw,
                                     std::span<const std::int64_t> expected);

}  // namespace voltgrid::io
