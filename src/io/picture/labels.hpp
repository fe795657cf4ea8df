#pragma once

#include "io/picture/partition.hpp"

namespace voltgrid::io {

/// Every raw grey value or integer, 0 included; only transparent pixels are background.
/// A picture with colour in it is an InputError.
[[nodiscard]] Partition find_labels(const Picture& picture);

}  // namespace voltgrid::io
