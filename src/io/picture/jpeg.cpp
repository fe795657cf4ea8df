#include <array>
#include <csetjmp>
#include <cstring>

#include "io/picture/decoders.hpp"

// These need <cstdio> before them.
#include <jerror.h>
#include <jpeglib.h>

namespace voltgrid::io {
namespace {

/// libjpeg's state. Its errors arrive by longjmp, which must not pass a destructor.
class JpegReader {
 public:
  explicit JpegReader(Decoding& decoding) : decoding_(decoding) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = fail;
    // With a warning, the library makes up the pixels that it could not read.
    errors_.emit_message = [](j_common_ptr jpeg, int level) {
      const int code = jpeg->err->msg_code;
      if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR) fail(jpeg);
    };
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  void read() {
    guarded([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_stdio_src(&jpeg_, decoding_.file.stream());
      jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xffff);
      jpeg_read_header(&jpeg_, TRUE);
    });
    if (jpeg_.out_color_space != JCS_GRAYSCALE && jpeg_.out_color_space != JCS_RGB)
      decoding_.file.refuse("its colours are CMYK; save it in RGB or grey, best as PNG");
    auto& samples = decoding_.start<std::uint8_t>({jpeg_.image_width, jpeg_.image_height},
                                                  jpeg_.num_components, orientation());
    decoding_.picture.lossy = true;
    guarded([&] {
      jpeg_start_decompress(&jpeg_);
      while (jpeg_.output_scanline < jpeg_.output_height) {
        JSAMPROW row = grow(samples, decoding_.row_samples());
        jpeg_read_scanlines(&jpeg_, &row, 1);
      }
    });
  }

 private:
  [[noreturn]] static void fail(j_common_ptr jpeg) {
    auto* self = static_cast<JpegReader*>(jpeg->client_data);
    jpeg->err->format_message(jpeg, self->failure_.data());
    std::longjmp(self->escape_, 1);
  }

  template <class Calls>
  void guarded(Calls calls) {
    if (setjmp(escape_) != 0)
      decoding_.file.refuse(
          errors_.msg_code == JWRN_JPEG_EOF ? ends_early : std::string("damaged JPEG: ") + failure_.data());
    calls();
  }

  [[nodiscard]] int orientation() const {
    constexpr std::size_t prefix = 6;
    for (jpeg_saved_marker_ptr marker = jpeg_.marker_list; marker != nullptr; marker = marker->next)
      if (marker->data_length > prefix && std::memcmp(marker->data, "Exif\0", prefix) == 0)
        return orientation_in({marker->data + prefix, marker->data_length - prefix});
    return 1;
  }

  Decoding& decoding_;
  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
  std::array<char, JMSG_LENGTH_MAX> failure_{};
};

}  // namespace

void decode_jpeg(Decoding& decoding) { JpegReader(decoding).read(); }

}  // namespace voltgrid::io
