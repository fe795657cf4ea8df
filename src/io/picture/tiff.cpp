#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstring>
#include <memory>
#include <string_view>

#include "io/picture/decoders.hpp"

namespace voltgrid::io {
namespace {

/// What must be the same on every page of a stack.
struct Layout {
  std::uint32_t width = 0, height = 0;
  std::uint16_t bits = 0, samples = 0, format = 0, photometric = 0, planar = 0, orientation = 0;
  bool alpha = false, premultiplied = false;

  bool operator==(const Layout&) const = default;

  [[nodiscard]] bool is_grey() const {
    return photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_MINISWHITE;
  }
  [[nodiscard]] int colors() const { return is_grey() ? 1 : 3; }
  /// Whether its samples can be taken as they are. libtiff renders the others in 8-bit RGBA.
  [[nodiscard]] bool is_plain() const {
    return (is_grey() || photometric == PHOTOMETRIC_RGB) && samples >= colors() + (alpha ? 1 : 0) &&
           (bits == 8 || bits == 16 || (bits == 32 && samples == 1));
  }
};

class TiffReader {
 public:
  explicit TiffReader(Decoding& decoding) : decoding_(decoding) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, &failure_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_error, &warning_);
    tiff_.reset(TIFFOpenExt(decoding.file.path().c_str(), "r", options.get()));
    require(tiff_ != nullptr);
  }

  void read() {
    find_pages();
    const bool is_signed = layout_.format == SAMPLEFORMAT_INT;
    if (!is_signed && layout_.format != SAMPLEFORMAT_UINT && layout_.format != SAMPLEFORMAT_VOID)
      decoding_.file.refuse("its samples are not integers; save it with 8 or 16 bits");
    if (!layout_.is_plain())
      read_pages<std::uint8_t, std::uint8_t>();
    else if (layout_.bits == 32)
      is_signed ? read_pages<std::int32_t, std::int32_t>() : read_pages<std::uint32_t, std::int64_t>();
    else if (layout_.bits == 16)
      is_signed ? read_pages<std::int16_t, std::int32_t>() : read_pages<std::uint16_t, std::uint16_t>();
    else
      is_signed ? read_pages<std::int8_t, std::int32_t>() : read_pages<std::uint8_t, std::uint8_t>();
  }

 private:
  static int keep_error(TIFF* /*tiff*/, void* kept, const char* /*module*/, const char* format,
                        va_list values) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    if (auto& first = *static_cast<std::string*>(kept); first.empty()) first = text.data();
    return 1;
  }

  void require(bool done) const {
    if (!done) decoding_.file.refuse("damaged or unusual TIFF: " + (failure_.empty() ? warning_ : failure_));
  }

  template <class T>
  [[nodiscard]] T field(std::uint32_t tag, T otherwise = {}) const {
    TIFFGetFieldDefaulted(tiff_.get(), tag, &otherwise);
    return otherwise;
  }

  [[nodiscard]] Layout page_layout() const {
    std::uint16_t extras = 0, *kinds = nullptr;
    TIFFGetFieldDefaulted(tiff_.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    return {field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
            field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
            field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE),
            field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
            field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT),
            field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
            field<std::uint16_t>(TIFFTAG_PLANARCONFIG),
            field<std::uint16_t>(TIFFTAG_ORIENTATION),
            extras > 0 && kinds[0] != EXTRASAMPLE_UNSPECIFIED,
            extras > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA};
  }

  void find_pages() {
    const std::string description = field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    while (true) {
      // Thumbnails and masks are not pages.
      const auto role = field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
      if (pages_.empty() || (role & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
        if (pages_.empty()) layout_ = page_layout();
        pages_.push_back(TIFFCurrentDirOffset(tiff_.get()));
        if (page_layout() != layout_)
          decoding_.file.refuse("page " + std::to_string(pages_.size()) +
                                " differs from the first in size or in kind; make all pages alike");
      }
      if (TIFFLastDirectory(tiff_.get()) != 0) break;
      require(TIFFReadDirectory(tiff_.get()) != 0);
    }
    // ImageJ lists only the first page of a very large stack, and stores channels and times as more pages.
    const auto mentions = [&](const char* key) { return description.find(key) != std::string::npos; };
    if (description.starts_with("ImageJ") &&
        ((mentions("\nimages=") && !mentions("\nimages=1\n") && pages_.size() == 1) ||
         (mentions("\nslices=") && layout_.samples == 1 &&
          (mentions("\nchannels=") || mentions("\nframes=")))))
      decoding_.file.refuse("its pages are not one plain stack of slices; save it as one, or as HDF5");
  }

  template <class Stored, class T>
  void read_pages() {
    std::vector<std::uint64_t> lengths{layout_.width, layout_.height};
    if (pages_.size() > 1) lengths.push_back(pages_.size());
    if (pages_.size() > 1 && layout_.orientation == ORIENTATION_TOPLEFT)
      decoding_.take_piece(checked_extent(lengths, decoding_.file.path().string()));
    auto& samples =
        decoding_.start<T>(lengths, layout_.colors() + (layout_.alpha ? 1 : 0), layout_.orientation);
    Picture& picture = decoding_.picture;
    picture.is_volume = sizeof(T) > 2;
    // A piece needs room for the page that is being decoded, too.
    if (picture.piece)
      reserve_large(samples, (picture.extent.rows() + layout_.height) * decoding_.row_samples());
    const Pixel corner = picture.piece ? picture.piece->corner : Pixel{};
    for (const std::uint64_t page : std::span(pages_).subspan(corner[2], picture.extent.cells[2])) {
      const auto earlier = std::ssize(samples);
      require(TIFFSetSubDirectory(tiff_.get(), page) != 0);
      const auto compression = field<std::uint16_t>(TIFFTAG_COMPRESSION);
      picture.lossy |= compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG ||
                       compression == COMPRESSION_WEBP;
      // A decoder warns when it has made pixels up.
      failure_ = warning_ = "";
      if (layout_.is_plain())
        copy_page<Stored>(samples);
      else if constexpr (sizeof(T) == 1)
        render_page(samples);
      require(failure_.empty() && warning_.find("remature") == std::string::npos);
      // A page is decoded whole, and a piece keeps only its rows.
      const auto first = samples.begin() + earlier;
      samples.erase(first, first + corner[1] * static_cast<std::ptrdiff_t>(decoding_.row_samples()));
      samples.resize(earlier + picture.extent.height() * decoding_.row_samples());
    }
    if constexpr (sizeof(T) <= 2) straighten(samples);
  }

  /// Strips are tiles as wide as the page.
  template <class Stored, class T>
  void copy_page(std::vector<T>& samples) {
    TIFF* const tiff = tiff_.get();
    const bool tiled = TIFFIsTiled(tiff) != 0, planes = layout_.planar == PLANARCONFIG_SEPARATE;
    const std::size_t width = tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : layout_.width;
    const std::size_t height = tiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                     : std::min(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), layout_.height);
    const std::size_t step = planes ? 1 : layout_.samples, length = decoding_.row_samples();
    const std::size_t channels = decoding_.picture.channels;
    const tmsize_t bytes = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    require(bytes > 0 && static_cast<std::size_t>(bytes) == width * height * step * sizeof(Stored));
    grid::require_memory("a block of the picture", bytes, bytes > 1 << 24 ? grid::free_host_memory() : bytes,
                         "the host");
    const auto block = std::make_unique_for_overwrite<Stored[]>(bytes / sizeof(Stored));

    const std::size_t page = samples.size();
    for (std::size_t top = 0; top < layout_.height; top += height)
      for (std::size_t left = 0; left < layout_.width; left += width)
        for (std::size_t channel = 0; channel < channels; ++channel) {
          const std::size_t rows = std::min(height, layout_.height - top);
          if (planes || channel == 0) {
            const tmsize_t got =
                tiled ? TIFFReadTile(tiff, block.get(), left, top, 0, channel)
                      : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, channel), block.get(), bytes);
            require(got >= static_cast<tmsize_t>(rows * width * step * sizeof(Stored)));
          }
          samples.resize(page + (top + rows) * length);
          const std::size_t columns = std::min(width, layout_.width - left);
          for (std::size_t row = 0; row < rows; ++row) {
            const Stored* from = &block[row * width * step + (planes ? 0 : channel)];
            T* to = &samples[page + (top + row) * length + left * channels + channel];
            for (std::size_t column = 0; column < columns; ++column)
              // NOLINTNEXTLINE(bugprone-signed-char-misuse): these are numbers.
              to[column * channels] = from[column * step];
          }
        }
  }

  void render_page(std::vector<std::uint8_t>& samples) {
    if (rendered_.empty())
      rendered_ = large_vector<std::uint32_t>(std::size_t{layout_.width} * layout_.height);
    require(TIFFReadRGBAImageOriented(tiff_.get(), layout_.width, layout_.height, rendered_.data(),
                                      layout_.orientation, 1) != 0);
    const int colors = layout_.colors();
    const bool alpha = layout_.alpha;
    std::uint8_t* next = grow(samples, rendered_.size() * decoding_.picture.channels);
    for (const std::uint32_t pixel : rendered_) {
      for (int color = 0; color < colors; ++color) *next++ = pixel >> 8 * color & 255;
      if (alpha) *next++ = TIFFGetA(pixel);
    }
  }

  /// To 0 for black, and colours that alpha has not darkened.
  template <class T>
  void straighten(std::vector<T>& samples) const {
    const bool negative = layout_.is_plain() && layout_.photometric == PHOTOMETRIC_MINISWHITE;
    const bool darkened = layout_.is_plain() ? layout_.premultiplied : layout_.alpha;
    if (!negative && !darkened) return;
    constexpr std::uint64_t full = std::numeric_limits<T>::max();
    const std::size_t channels = decoding_.picture.channels;
    for (std::size_t pixel = 0; pixel < samples.size(); pixel += channels)
      for (T& sample : std::span(&samples[pixel], layout_.colors())) {
        if (const std::uint64_t alpha = samples[pixel + channels - 1]; darkened && alpha > 0 && alpha < full)
          sample = std::min(full, (sample * full + alpha / 2) / alpha);
        if (negative) sample = full - sample;
      }
  }

  Decoding& decoding_;
  std::string failure_, warning_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
  Layout layout_;
  std::vector<std::uint64_t> pages_;  ///< Their directories' offsets.
  std::vector<std::uint32_t> rendered_;
};

}  // namespace

void decode_tiff(Decoding& decoding) { TiffReader(decoding).read(); }

}  // namespace voltgrid::io
