#include <png.h>

#include <bit>
#include <new>

#include "io/picture/decoders.hpp"

namespace voltgrid::io {
namespace {

/// libpng's state. Its errors arrive by longjmp, which must not pass a destructor.
class PngReader {
 public:
  explicit PngReader(Decoding& decoding)
      : decoding_(decoding),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  void read() {
    guarded([&] {
      png_init_io(png_, decoding_.file.stream());
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      // Each chunk has a CRC, which says all that zlib's slower sum would.
      png_set_option(png_, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
      png_read_info(png_, info_);
    });
    if (png_get_bit_depth(png_, info_) == 16)
      read_samples<std::uint16_t>();
    else
      read_samples<std::uint8_t>();
  }

 private:
  [[noreturn]] static void fail(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->failure_ = message;
    png_longjmp(png, 1);
  }

  template <class Calls>
  void guarded(Calls calls) {
    if (setjmp(png_jmpbuf(png_)) != 0)
      decoding_.file.refuse(std::feof(decoding_.file.stream()) != 0 ? ends_early
                                                                    : "damaged PNG: " + failure_);
    calls();
  }

  [[nodiscard]] int orientation() const {
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    return png_get_eXIf_1(png_, info_, &size, &exif) != 0 ? orientation_in({exif, size}) : 1;
  }

  template <class T>
  void read_samples() {
    const int type = png_get_color_type(png_, info_);
    const bool alpha = (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png_, info_, PNG_INFO_tRNS) != 0;
    const std::size_t height = png_get_image_height(png_, info_);
    auto& samples =
        decoding_.start<T>({png_get_image_width(png_, info_), height},
                           ((type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1) + (alpha ? 1 : 0), orientation());
    const std::size_t length = decoding_.row_samples();
    guarded([&] {
      png_set_expand(png_);
      if (std::endian::native == std::endian::little) png_set_swap(png_);
      const int passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
      if (png_get_rowbytes(png_, info_) != length * sizeof(T)) png_error(png_, "unexpected layout");
      for (int pass = 0; pass < passes; ++pass)
        for (std::size_t row = 0; row < height; ++row)
          png_read_row(
              png_, reinterpret_cast<png_bytep>(pass == 0 ? grow(samples, length) : &samples[row * length]),
              nullptr);
      png_read_end(png_, nullptr);
    });
  }

  Decoding& decoding_;
  std::string failure_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

void decode_png(Decoding& decoding) { PngReader(decoding).read(); }

}  // namespace voltgrid::io
