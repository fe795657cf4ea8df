#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "voltgrid/ranks.hpp"

namespace voltgrid::io {

/// Column, row from the top, and page, as a paint program shows them.
using Pixel = std::array<int, 3>;

/// The size of a picture, a stack of them, or a volume.
struct Extent {
  int dimensions = 2;
  std::array<int, 3> cells{1, 1, 1};

  [[nodiscard]] std::size_t width() const { return static_cast<std::size_t>(cells[0]); }
  [[nodiscard]] std::size_t height() const { return static_cast<std::size_t>(cells[1]); }
  /// Of all pages together.
  [[nodiscard]] std::size_t rows() const { return height() * static_cast<std::size_t>(cells[2]); }
  [[nodiscard]] std::size_t size() const { return rows() * width(); }
  /// Between a row's number in reading order (top first) and in a grid (y upwards), either way.
  [[nodiscard]] std::size_t flipped(std::size_t row) const {
    return row + height() - 1 - 2 * (row % height());
  }
  [[nodiscard]] Pixel pixel(int column, std::size_t row) const {
    return {column, static_cast<int>(row % height()), static_cast<int>(row / height())};
  }
  [[nodiscard]] std::size_t row_of(const Pixel& pixel) const { return pixel[2] * height() + pixel[1]; }
  [[nodiscard]] bool contains(const Pixel& pixel) const {
    for (std::size_t axis = 0; axis < cells.size(); ++axis)
      if (pixel[axis] < 0 || pixel[axis] >= cells[axis]) return false;
    return true;
  }
};

/// Where the part of a volume that one of several ranks has read lies in the whole.
struct Piece {
  Extent whole;
  Pixel corner;  ///< Its first pixel in reading order.
  Ranks ranks;

  [[nodiscard]] Pixel in_whole(const Pixel& pixel) const {
    return {pixel[0], pixel[1] + corner[1], pixel[2] + corner[2]};
  }
  [[nodiscard]] Pixel in_piece(const Pixel& pixel) const {
    return {pixel[0], pixel[1] - corner[1], pixel[2] - corner[2]};
  }
};

/// "[120, 40]", as a run file has it.
[[nodiscard]] std::string pixel_text(const Pixel& pixel, int dimensions);
/// "300 x 200"
[[nodiscard]] std::string size_text(const Extent& extent);

/// Decoded samples in reading order: channels side by side, rows from the top, then pages.
struct Picture {
  std::filesystem::path file;
  Extent extent;
  int channels = 1;  ///< Grey, grey and alpha, RGB, or RGB and alpha.
  std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>, std::vector<std::int32_t>,
               std::vector<std::int64_t>>
      samples;
  std::int64_t white = 255;  ///< 1 if no sample is larger; in a volume of integers, the largest.
  std::int64_t opaque = 255;
  bool lossy = false;            ///< Compression has moved the values.
  bool is_volume = false;        ///< Integers from HDF5: none is a soft edge.
  std::optional<Piece> piece{};  ///< If set, `extent` and `samples` are only this piece's.

  /// For messages.
  [[nodiscard]] std::string place_text(int column, std::size_t row) const {
    const Pixel at = extent.pixel(column, row);
    return pixel_text(piece ? piece->in_whole(at) : at, extent.dimensions);
  }
  [[nodiscard]] bool has_alpha() const { return channels % 2 == 0; }
};

inline constexpr std::uint64_t max_side = 1'000'000'000;
inline constexpr std::uint64_t max_cells = std::uint64_t{1} << 44;

/// From the lengths along x, y and, in 3D, z. None at all, or more than the limits, is an InputError that
/// begins with `source`.
[[nodiscard]] Extent checked_extent(const std::vector<std::uint64_t>& lengths, const std::string& source);

/// Called once the size is known and before anything large is allocated. It may throw to refuse the job.
using Admit = std::function<void(const Extent&)>;

/// Whether the file begins like one that read_picture() knows.
[[nodiscard]] bool is_picture(const std::filesystem::path& file);

/// PNG, BMP, PBM, PGM, PPM, TIFF, JPEG, or the integers in `dataset` of an HDF5 file. Of those, and of a TIFF
/// stack, each of several ranks reads only its piece.
[[nodiscard]] Picture read_picture(const std::filesystem::path& file, const std::string& dataset = "labels",
                                   const Admit& admit = {}, const Ranks& ranks = {});

}  // namespace voltgrid::io
