#include <stb_image.h>

#include <cstdlib>
#include <memory>

#include "io/picture/decoders.hpp"

namespace voltgrid::io {
namespace {

/// stb reads zeros past the end of a file and says nothing, so its reading is watched.
struct Source {
  std::FILE* stream;
  bool ran_dry = false;

  static int read(void* self, char* data, int size) {
    auto& source = *static_cast<Source*>(self);
    const auto count = static_cast<int>(std::fread(data, 1, size, source.stream));
    source.ran_dry |= count == 0;
    return count;
  }
  static void skip(void* self, int count) { std::fseek(static_cast<Source*>(self)->stream, count, SEEK_CUR); }
  static int at_end(void* self) { return std::feof(static_cast<Source*>(self)->stream); }
};

}  // namespace

void decode_bmp(Decoding& decoding) {
  const InputFile& file = decoding.file;
  constexpr const char* unreadable = "this BMP is damaged or compressed; save it uncompressed, or as PNG";
  int width = 0, height = 0, channels = 0;
  if (stbi_info_from_file(file.stream(), &width, &height, &channels) == 0 || width < 0)
    file.refuse(unreadable);
  // A negative height means rows from the top.
  const auto rows = static_cast<std::uint64_t>(std::abs(std::int64_t{height}));
  auto& samples = decoding.start<std::uint8_t>({static_cast<std::uint64_t>(width), rows}, channels);
  const std::size_t pixels = decoding.picture.extent.size();
  if (pixels / 8 > std::filesystem::file_size(file.path())) file.refuse(ends_early);

  Source source{file.stream()};
  const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};
  int stored_channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> decoded(
      stbi_load_from_callbacks(&callbacks, &source, &width, &height, &stored_channels, channels),
      stbi_image_free);
  if (source.ran_dry) file.refuse(ends_early);
  if (!decoded) file.refuse(std::string(unreadable) + " (" + stbi_failure_reason() + ")");
  samples.assign(decoded.get(), decoded.get() + pixels * channels);
}

}  // namespace voltgrid::io
