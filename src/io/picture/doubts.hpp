#pragma once

#include "io/picture/blobs.hpp"

namespace voltgrid::io {

/// Those that `options` has not settled, about the picture that gave these blobs.
[[nodiscard]] Doubts find_doubts(const Picture& picture, const BlobOptions& options, const Partition& blobs);

}  // namespace voltgrid::io
