#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "io/picture/input_file.hpp"
#include "io/picture/large_vector.hpp"
#include "io/picture/picture.hpp"

namespace voltgrid::io {

inline constexpr const char* ends_early = "the file ends before the picture does";

/// A file on its way to becoming a Picture.
struct Decoding {
  InputFile file;
  const std::string& dataset;
  const Admit& admit;
  const Ranks& ranks;
  Picture picture;

  /// For a decoder that can read a block alone: returns this rank's. Call it before start().
  Block take_piece(const Extent& whole) {
    const Block block = block_of(whole.cells, ranks);
    if (block.cells != whole.cells)
      picture.piece = {whole, {0, whole.cells[1] - block.first[1] - block.cells[1], block.first[2]}, ranks};
    return block;
  }

  /// Takes the header's word for the size, if the job admits it, and returns room for all samples: empty, to
  /// be grown.
  template <class T>
  std::vector<T>& start(const std::vector<std::uint64_t>& lengths, int channels, int orientation = 1) {
    picture.extent = checked_extent(lengths, file.path().string());
    picture.channels = channels;
    picture.white = picture.opaque = std::numeric_limits<T>::max();
    exif_orientation = orientation;
    if (admit) admit(shown_extent());
    if (picture.piece) picture.extent.cells = block_of(picture.extent.cells, ranks).cells;
    auto& samples = picture.samples.emplace<std::vector<T>>();
    reserve_large(samples, picture.extent.size() * channels);
    return samples;
  }

  [[nodiscard]] std::size_t row_samples() const { return picture.extent.width() * picture.channels; }

  /// How the stored rows are turned and mirrored, from 1 (not at all) to 8.
  int exif_orientation = 1;
  [[nodiscard]] Extent shown_extent() const;
  /// Arranges the samples as a viewer shows them.
  void turn_upright();
};

/// The orientation in a block of Exif data, which begins like a TIFF file; 1 if it has none.
[[nodiscard]] int orientation_in(std::span<const unsigned char> exif);

void decode_bmp(Decoding& decoding);
void decode_jpeg(Decoding& decoding);
void decode_netpbm(Decoding& decoding);
void decode_png(Decoding& decoding);
void decode_tiff(Decoding& decoding);
void decode_volume(Decoding& decoding);

}  // namespace voltgrid::io
