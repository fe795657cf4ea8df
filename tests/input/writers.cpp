#include "input/writers.hpp"

#include <png.h>
#include <tiffio.h>

#include <array>
#include <cstdio>
#include <cstdlib>

// This needs <cstdio> before it.
#include <jpeglib.h>

namespace voltgrid::test {

std::string Raster::packed(int row) const {
  const int length = width * channels;
  std::string bytes((length * bits + 7) / 8, 0);
  for (int i = 0; i < length; ++i)
    for (int bit = 0; bit < bits; ++bit)
      if (const int at = i * bits + bit; (samples[row * length + i] >> (bits - 1 - bit) & 1) != 0)
        bytes[at / 8] = static_cast<char>(bytes[at / 8] | 128 >> at % 8);
  return bytes;
}

Raster raster_of(const io::Picture& picture, int channels, int bits) {
  const auto [width, height, pages] = picture.extent.cells;
  Raster raster{width, height, pages, channels, bits, {}};
  const auto& samples = std::get<std::vector<std::uint8_t>>(picture.samples);
  for (std::size_t pixel = 0; pixel < samples.size(); pixel += picture.channels)
    for (int channel = 0; channel < channels; ++channel) {
      const bool is_alpha = channels % 2 == 0 && channel == channels - 1;
      const int value = !is_alpha             ? samples[pixel + (picture.channels > 2 ? channel : 0)]
                        : picture.has_alpha() ? samples[pixel + picture.channels - 1]
                                              : 255;
      raster.samples.push_back(value * ((1 << bits) - 1) / 255);
    }
  return raster;
}

std::string png_of(const Raster& raster, PngStyle style) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp self, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(self))->append(bytes, bytes + count);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  constexpr std::array types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
  png_set_IHDR(png, info, raster.width, raster.height, raster.bits,
               style.palette ? PNG_COLOR_TYPE_PALETTE : types.at(raster.channels - 1),
               style.interlaced ? 1 : 0, 0, 0);
  constexpr std::array<png_color, 2> palette{{{255, 255, 255}, {0, 0, 0}}};
  constexpr png_byte clear = 0;
  Raster stored = raster;
  if (style.palette) {
    png_set_PLTE(png, info, palette.data(), palette.size());
    if (style.clear_white) png_set_tRNS(png, info, &clear, 1, nullptr);
    for (auto& sample : stored.samples) sample = sample == 0 ? 1 : 0;
  }
  png_write_info(png, info);
  for (int pass = png_set_interlace_handling(png); pass > 0; --pass)
    for (int row = 0; row < raster.height; ++row)
      png_write_row(png, reinterpret_cast<png_const_bytep>(stored.packed(row).data()));
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

std::string jpeg_of(const Raster& raster, int quality, int orientation) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_width = raster.width;
  jpeg.image_height = raster.height;
  jpeg.input_components = raster.channels;
  jpeg.in_color_space = raster.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, quality, TRUE);
  jpeg_start_compress(&jpeg, TRUE);
  const std::array<JOCTET, 32> exif{
      'E', 'x', 'i', 'f', 0,  0, 'M', 'M', 0, 42, 0, 0, 0,
      8,   0,   1,   1,   18, 0, 3,   0,   0, 0,  1, 0, static_cast<JOCTET>(orientation)};
  jpeg_write_marker(&jpeg, JPEG_APP0 + 1, exif.data(), exif.size());
  for (int row = 0; row < raster.height; ++row) {
    std::string packed = raster.packed(row);
    auto* line = reinterpret_cast<JSAMPLE*>(packed.data());
    jpeg_write_scanlines(&jpeg, &line, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(bytes, bytes + size);
  std::free(bytes);
  return file;
}

std::string bmp_of(const Raster& raster, bool top_down) {
  std::string file = "BM";
  const auto words = [&](std::initializer_list<int> values) {
    for (const int value : values)
      for (const int shift : {0, 8, 16, 24}) file += static_cast<char>(value >> shift);
  };
  const int greys = raster.channels == 1 ? 1 << raster.bits : 0;
  words({0, 0, 54 + 4 * greys, 40, raster.width, top_down ? -raster.height : raster.height,
         1 | raster.bits * raster.channels << 16, 0, 0, 0, 0, greys, 0});
  for (int grey = 0; grey < greys; ++grey) words({grey * 255 / (greys - 1) * 0x010101});
  for (int row = 0; row < raster.height; ++row) {
    std::string line = raster.packed(top_down ? row : raster.height - 1 - row);
    for (std::size_t i = 0; raster.channels > 1 && i < line.size(); i += raster.channels) {
      std::swap(line[i], line[i + 2]);
      if (raster.channels == 4) line[i + 3] = 0;
    }
    line.resize((line.size() + 3) / 4 * 4);
    file += line;
  }
  return file;
}

std::string netpbm_of(const Raster& raster, int kind) {
  Raster stored = raster;
  std::string file = "P" + std::to_string(kind) + "\n# a comment\n" + std::to_string(raster.width) + " " +
                     std::to_string(raster.height) + "\n";
  if (kind % 3 == 1)
    for (auto& sample : stored.samples) sample ^= 1;
  else
    file += std::to_string((1 << raster.bits) - 1) + "\n";
  if (kind <= 3)
    for (const auto sample : stored.samples) file += std::to_string(sample) + (kind == 1 ? "" : "\r\n");
  else
    for (int row = 0; row < raster.height; ++row) file += stored.packed(row);
  return file;
}

void write_tiff(const std::filesystem::path& file, const Raster& raster, TiffStyle style) {
  constexpr int block = 16;
  TIFF* tiff = TIFFOpen(file.c_str(), style.big_endian ? "wb" : "wl");
  for (int page = 0; page < raster.pages; ++page) {
    const int grey = style.white_is_zero ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
    for (const auto& [tag, value] :
         {std::pair{TIFFTAG_IMAGEWIDTH, raster.width},
          {TIFFTAG_IMAGELENGTH, raster.height},
          {TIFFTAG_BITSPERSAMPLE, raster.bits},
          {TIFFTAG_SAMPLESPERPIXEL, raster.channels},
          {TIFFTAG_COMPRESSION, style.compression},
          {TIFFTAG_ORIENTATION, style.orientation},
          {TIFFTAG_PLANARCONFIG, style.planes ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
          {TIFFTAG_PHOTOMETRIC, raster.channels > 2 ? PHOTOMETRIC_RGB : grey},
          {style.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block}})
      TIFFSetField(tiff, tag, value);
    if (style.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, block);
    constexpr std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    if (raster.channels % 2 == 0) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);

    Raster part{style.tiled ? block : raster.width, 1,           1,
                style.planes ? 1 : raster.channels, raster.bits, {}};
    for (int plane = 0; plane < raster.channels; plane += part.channels)
      for (int top = 0; top < raster.height; top += block)
        for (int left = 0; left < raster.width; left += part.width) {
          std::string bytes;
          for (int y = top; y < top + block && (style.tiled || y < raster.height); ++y) {
            part.samples.assign(part.width * part.channels, 0);
            for (int i = 0; i < part.width * part.channels; ++i)
              if (const int x = left + i / part.channels; x < raster.width && y < raster.height)
                part.samples[i] =
                    raster.samples[((page * raster.height + y) * raster.width + x) * raster.channels + plane +
                                   i % part.channels] ^
                    (style.white_is_zero ? (1 << raster.bits) - 1 : 0);
            bytes += raster.bits == 16
                         ? std::string(reinterpret_cast<char*>(part.samples.data()), 2 * part.samples.size())
                         : part.packed(0);
          }
          if (style.tiled)
            TIFFWriteTile(tiff, bytes.data(), left, top, 0, plane);
          else
            TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), bytes.data(),
                                  static_cast<tmsize_t>(bytes.size()));
        }
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
}

void write_hdf5(const std::filesystem::path& file, const std::string& name, const hdf5::Extents& extents,
                hid_t stored, const std::vector<double>& values) {
  const auto root = hdf5::File::create(file);
  const std::vector<hsize_t> lengths(extents.begin(), extents.end());
  const hdf5::Handle space(H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr),
                           "test");
  const hdf5::Handle dataset(
      H5Dcreate2(root.id(), name.c_str(), stored, space.id(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT), "test");
  if (values.empty()) return;
  // Nothing converts to enumerations and bit fields, whose tests have one byte each.
  const std::vector<std::uint8_t> bytes(
      values.begin(),
      H5Tget_size(stored) == 1 && H5Tget_class(stored) != H5T_INTEGER ? values.end() : values.begin());
  if (bytes.empty())
    H5Dwrite(dataset.id(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
  else
    H5Dwrite(dataset.id(), stored, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data());
}

}  // namespace voltgrid::test
