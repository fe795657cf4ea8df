#include "io/picture/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "grid/messages.hpp"
#include "io/picture/decoders.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {
namespace {

using namespace std::string_view_literals;

struct Format {
  std::string_view signature;
  void (*decode)(Decoding&);
  std::size_t offset = 0;
};

constexpr std::string_view hdf5_signature = "\x89HDF\r\n\x1a\n";
constexpr std::size_t user_block = 512;  // MATLAB writes one before the HDF5 data.
constexpr std::array<Format, 15> formats{{{"\x89PNG", decode_png},
                                          {"\xff\xd8\xff", decode_jpeg},
                                          {"BM", decode_bmp},
                                          {"II*\0"sv, decode_tiff},
                                          {"MM\0*"sv, decode_tiff},
                                          {"II+\0"sv, decode_tiff},
                                          {"MM\0+"sv, decode_tiff},
                                          {"P1", decode_netpbm},
                                          {"P2", decode_netpbm},
                                          {"P3", decode_netpbm},
                                          {"P4", decode_netpbm},
                                          {"P5", decode_netpbm},
                                          {"P6", decode_netpbm},
                                          {hdf5_signature, decode_volume},
                                          {hdf5_signature, decode_volume, user_block}}};

const Format* format_of(const InputFile& file) {
  const std::string start = file.read(user_block + hdf5_signature.size());
  if (std::fseek(file.stream(), 0, SEEK_SET) != 0) file.refuse("it is a pipe; save the picture as a file");
  for (const Format& format : formats)
    if (start.size() > format.offset &&
        std::string_view(start).substr(format.offset).starts_with(format.signature))
      return &format;
  return nullptr;
}

/// Of the samples that are not alpha. Stops at the first row that has one above `enough`.
std::int64_t largest_sample(const Picture& picture, std::int64_t enough) {
  const auto search = [&]<class T>(const std::vector<T>& samples) {
    const std::size_t length = picture.extent.width() * picture.channels;
    std::vector<T> largest(length);
    std::int64_t result = 0;
    for (std::size_t row = 0; row < picture.extent.rows() && result <= enough; ++row) {
      T* const column = largest.data();
      const T* const line = &samples[row * length];
      for (std::size_t i = 0; i < length; ++i) column[i] = std::max(column[i], line[i]);
      if (row % 64 != 63 && row + 1 < picture.extent.rows()) continue;
      for (std::size_t i = 0; i < length; ++i)
        if (!picture.has_alpha() || (i + 1) % picture.channels != 0)
          result = std::max<std::int64_t>(result, column[i]);
    }
    return result;
  };
  return std::visit(search, picture.samples);
}

}  // namespace

std::string pixel_text(const Pixel& pixel, int dimensions) {
  return fmt::format("[{}]", fmt::join(pixel.begin(), pixel.begin() + dimensions, ", "));
}

std::string size_text(const Extent& extent) {
  return fmt::format("{}", fmt::join(extent.cells.begin(), extent.cells.begin() + extent.dimensions, " x "));
}

Extent checked_extent(const std::vector<std::uint64_t>& lengths, const std::string& source) {
  double cells = 1;
  for (const std::uint64_t length : lengths) cells *= static_cast<double>(length);
  if (cells == 0)
    throw InputError(fmt::format("{}: a grid of {} has no cells", source, fmt::join(lengths, " x ")));
  if (cells > max_cells || std::ranges::max(lengths) > max_side)
    throw InputError(fmt::format(
        "{}: a grid of {} is beyond the limits of {} cells on a side and {} in all; its regions alone would "
        "need {:.1f} GB of memory, and {:.1f} GB are free",
        source, fmt::join(lengths, " x "), max_side, max_cells, 2e-9 * cells,
        1e-9 * static_cast<double>(grid::free_host_memory())));
  Extent extent{static_cast<int>(lengths.size())};
  std::ranges::copy(lengths, extent.cells.begin());
  return extent;
}

bool is_picture(const std::filesystem::path& file) {
  // Looking into a pipe would use up the run file in it.
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) && format_of(InputFile(file)) != nullptr;
}

Picture read_picture(const std::filesystem::path& file, const std::string& dataset, const Admit& admit,
                     const Ranks& ranks) {
  Decoding decoding{InputFile(file), dataset, admit, ranks, {}};
  const Format* format = format_of(decoding.file);
  if (format == nullptr)
    decoding.file.refuse("it is not a PNG, BMP, PBM, PGM, PPM, TIFF, JPEG or HDF5 file; save it as PNG");
  format->decode(decoding);
  decoding.turn_upright();

  Picture& picture = decoding.picture;
  picture.file = file;
  std::int64_t largest = largest_sample(picture, picture.is_volume ? picture.white : 1);
  if (picture.piece) largest = std::ranges::max(grid::one_from_each(ranks, largest));
  if (picture.is_volume || largest == 1) picture.white = std::max<std::int64_t>(largest, 1);
  return std::move(picture);
}

}  // namespace voltgrid::io
