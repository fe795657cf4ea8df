#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/picture/partition.hpp"

namespace voltgrid::io {

/// The keys of `geometry` that say how to read a picture as black and white. Giving one settles its doubt.
struct BlobOptions {
  std::optional<bool> invert;
  std::optional<std::int64_t> min_blob;
  std::optional<double> threshold;  ///< Below 1 a share of white; from 1 up a grey value.
};

/// Why a picture is probably not the black-and-white drawing it was read as. Each is a whole message that
/// names the key, or empty.
struct Doubts {
  std::string grey_areas;    ///< geometry.threshold
  std::string mostly_white;  ///< geometry.invert
  std::string specks;        ///< geometry.min_blob
};

struct Blobs {
  Partition partition;
  Doubts doubts;
};

/// White pixels joined by faces, edges or corners.
[[nodiscard]] Blobs find_blobs(const Picture& picture, const BlobOptions& options = {});

}  // namespace voltgrid::io
