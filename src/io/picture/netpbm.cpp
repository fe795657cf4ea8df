// PBM, PGM and PPM hold plain numbers, so there is nothing to decode. Netpbm's own library is partly under
// the GPL, and stb reads neither PBM nor the text forms.

#include <algorithm>
#include <cctype>

#include "io/picture/decoders.hpp"

namespace voltgrid::io {
namespace {

class NetpbmReader {
 public:
  explicit NetpbmReader(Decoding& decoding)
      : decoding_(decoding), file_(decoding.file), kind_(file_.read(2).at(1) - '1') {}

  void read() {
    const std::uint64_t width = number(), height = number();
    white_ = is_bitmap() ? 255 : number();
    if (white_ == 0 || white_ > 65535) file_.refuse("its largest grey value must be from 1 to 65535");
    const int channels = kind_ % 3 == 2 ? 3 : 1;
    if (white_ > 255)
      read_rows(decoding_.start<std::uint16_t>({width, height}, channels));
    else
      read_rows(decoding_.start<std::uint8_t>({width, height}, channels));
    decoding_.picture.white = static_cast<std::int64_t>(white_);
    // A header saved with CRLF would shift every sample by a byte.
    if (!is_text() && last_ == '\r' && std::getc(file_.stream()) != EOF)
      file_.refuse("its header ends with CRLF, which shifts the samples; write the file in binary mode");
  }

 private:
  [[nodiscard]] bool is_bitmap() const { return kind_ % 3 == 0; }
  [[nodiscard]] bool is_text() const { return kind_ < 3; }

  /// A comment reads as the line end that closes it.
  int next() {
    last_ = getc_unlocked(file_.stream());
    if (last_ == '#')
      while (last_ != '\n' && last_ != '\r' && last_ != EOF) last_ = getc_unlocked(file_.stream());
    return last_;
  }

  std::uint64_t digit() {
    while (std::isspace(next()) != 0) continue;
    if (std::isdigit(last_) == 0)
      file_.refuse(last_ == EOF ? ends_early : "it has text where a number belongs");
    return last_ - '0';
  }

  /// Takes one character after it too.
  std::uint64_t number() {
    std::uint64_t value = digit();
    while (std::isdigit(next()) != 0) value = std::min(10 * value + (last_ - '0'), max_cells);
    if (last_ != EOF && std::isspace(last_) == 0) file_.refuse("it has a number that is not whole");
    return value;
  }

  template <class T>
  void read_rows(std::vector<T>& samples) {
    const std::size_t length = decoding_.row_samples();
    const std::size_t row_bytes = is_bitmap() ? (length + 7) / 8 : length * sizeof(T);
    for (std::size_t row = 0; row < decoding_.picture.extent.rows(); ++row) {
      const std::string text = is_text() ? "" : file_.read(row_bytes);
      if (!is_text() && text.size() < row_bytes) file_.refuse(ends_early);
      const auto* bytes = reinterpret_cast<const unsigned char*>(text.data());
      T* line = grow(samples, length);
      const auto fill = [&](auto sample) {
        std::uint64_t largest = 0;
        for (std::size_t i = 0; i < length; ++i) {
          const std::uint64_t value = sample(i);
          largest = std::max(largest, value);
          line[i] = static_cast<T>(value);
        }
        if (largest > white_) file_.refuse("it has a sample above the largest value in its header");
      };
      // In a bitmap, 1 is black.
      if (is_text())
        fill([&](std::size_t) { return is_bitmap() ? 255 * (1 - digit()) : number(); });
      else if (is_bitmap())
        fill([&](std::size_t i) { return (bytes[i / 8] >> (7 - i % 8) & 1) != 0 ? 0 : 255; });
      else
        fill([&](std::size_t i) { return sizeof(T) == 1 ? bytes[i] : bytes[2 * i] << 8 | bytes[2 * i + 1]; });
    }
  }

  Decoding& decoding_;
  const InputFile& file_;
  int kind_;  ///< P1 is 0.
  std::uint64_t white_ = 0;
  int last_ = EOF;
};

}  // namespace

void decode_netpbm(Decoding& decoding) { NetpbmReader(decoding).read(); }

}  // namespace voltgrid::io
