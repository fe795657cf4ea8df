#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "io/hdf5/hdf5.hpp"
#include "io/picture/picture.hpp"

/// The many ways in which programs save a picture.
namespace voltgrid::test {

/// Samples as a file stores them: channels side by side, rows from the top, then pages.
struct Raster {
  int width = 0, height = 0, pages = 1, channels = 1, bits = 8;
  std::vector<std::uint16_t> samples;

  /// One row, packed with the most significant bits first.
  [[nodiscard]] std::string packed(int row) const;
};

/// An 8-bit picture's samples, scaled to `bits`. Grey is repeated to make RGB, and alpha is opaque if
/// missing.
Raster raster_of(const io::Picture& picture, int channels, int bits);

struct PngStyle {
  bool interlaced = false;
  bool palette = false;  ///< Index 0 is white and 1 is black.
  bool clear_white = false;
};
std::string png_of(const Raster& raster, PngStyle style = {});
std::string jpeg_of(const Raster& raster, int quality, int orientation = 1);
/// Of a grey or RGB raster, in 1, 8, 24 or 32 bits a pixel; the fourth byte of 32 is zero.
std::string bmp_of(const Raster& raster, bool top_down);
/// `kind` is the digit after the P.
std::string netpbm_of(const Raster& raster, int kind);

struct TiffStyle {
  int compression = 1;
  bool tiled = false, big_endian = false, white_is_zero = false, planes = false;
  int orientation = 1;
};
void write_tiff(const std::filesystem::path& file, const Raster& raster, TiffStyle style = {});

/// Converts the values to the HDF5 type `stored`.
void write_hdf5(const std::filesystem::path& file, const std::string& name, const hdf5::Extents& extents,
                hid_t stored, const std::vector<double>& values);

}  // namespace voltgrid::test
