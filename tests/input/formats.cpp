#include <tiff.h>
#include <zlib.h>

#include <map>

#include "input/support.hpp"
#include "input/writers.hpp"
#include "io/picture/blobs.hpp"
#include "io/picture/colors.hpp"
#include "io/picture/labels.hpp"

namespace voltgrid::test {
namespace {

using namespace io;
using Values = std::vector<std::int64_t>;

/// No symmetry, and no side a multiple of 4 or 8.
Picture drawing() {
  return picture_of(45, 27, 1, [](int x, int y, int) {
    const bool disc = (x - 12) * (x - 12) + (y - 9) * (y - 9) < 40;
    return disc || (x > 28 && y > 18) || (x == 33 && y < 11) || (x == 2 && y == 24) ? 255 : 0;
  });
}

Values blobs_in(const std::filesystem::path& file) {
  const Blobs blobs = find_blobs(read_picture(file));
  CHECK((blobs.doubts.grey_areas + blobs.doubts.mostly_white + blobs.doubts.specks).empty());
  return values_of(blobs.partition);
}

std::string contents(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

std::string tiff_of(const Raster& raster, TiffStyle style = {}) {
  const Folder folder;
  write_tiff(folder / "a.tif", raster, style);
  return contents(folder / "a.tif");
}

std::map<std::string, std::string> every_form(const Picture& picture) {
  const auto as = [&](int channels, int bits) { return raster_of(picture, channels, bits); };
  std::map<std::string, std::string> files{
      {"PNG palette", png_of(as(1, 8), {.palette = true})},
      {"PNG palette of 1 bit", png_of(as(1, 1), {.palette = true})},
      {"JPEG", jpeg_of(as(1, 8), 75)},
      {"JPEG in RGB", jpeg_of(as(3, 8), 90)},
      {"PBM as text", netpbm_of(as(1, 1), 1)},
      {"PGM as text", netpbm_of(as(1, 8), 2)},
      {"PPM as text", netpbm_of(as(3, 4), 3)},
      {"PBM", netpbm_of(as(1, 1), 4)},
      {"PGM", netpbm_of(as(1, 8), 5)},
      {"PGM of 16 bits", netpbm_of(as(1, 16), 5)},
      {"PPM", netpbm_of(as(3, 8), 6)},
      {"TIFF fax", tiff_of(as(1, 1), {.compression = COMPRESSION_CCITTFAX4, .white_is_zero = true})},
      {"TIFF packed", tiff_of(as(1, 1), {.compression = COMPRESSION_PACKBITS})},
      {"TIFF negative", tiff_of(as(1, 8), {.white_is_zero = true})},
      {"TIFF JPEG", tiff_of(as(1, 8), {.compression = COMPRESSION_JPEG})},
      {"TIFF planes", tiff_of(as(4, 16), {.planes = true})}};
  for (const int channels : {1, 2, 3, 4})
    for (const int bits : {1, 4, 8, 16}) {
      if (channels > 1 && bits < 8) continue;
      const std::string depth = " " + std::to_string(channels) + " x " + std::to_string(bits);
      files["PNG" + depth] = png_of(as(channels, bits));
      files["PNG interlaced" + depth] = png_of(as(channels, bits), {.interlaced = true});
      files["TIFF LZW" + depth] =
          tiff_of(as(channels, bits), {.compression = COMPRESSION_LZW, .big_endian = true});
      files["TIFF tiles" + depth] =
          tiff_of(as(channels, bits), {.compression = COMPRESSION_ADOBE_DEFLATE, .tiled = true});
      if (channels == 2 || bits == 16) continue;
      files["BMP" + depth] = bmp_of(as(channels, bits), false);
      files["BMP from the top" + depth] = bmp_of(as(channels, bits), true);
    }
  return files;
}

}  // namespace

TEST_CASE("One drawing gives the same blobs in every format, whatever the file's name") {
  const Folder folder;
  const Values expected = values_of(find_blobs(drawing()).partition);
  REQUIRE(std::ranges::max(expected) == 4);
  for (const auto& [form, bytes] : every_form(drawing())) {
    INFO(form);
    const auto file = folder.write("Électrode 電極.PnG", bytes);
    CHECK(is_picture(file));
    CHECK(blobs_in(file) == expected);
    CHECK(values_of(find_colors(read_picture(file))) == values_of(find_colors(drawing())));
  }
}

TEST_CASE("A file that is cut short is refused in every format") {
  const Folder folder;
  for (const auto& [form, bytes] : every_form(drawing()))
    for (const std::size_t size : {std::size_t{9}, bytes.size() / 2, bytes.size() - 24}) {
      INFO(form << ", " << size << " bytes");
      const auto file = folder.write("cut", bytes.substr(0, size));
      // A TIFF ends with its directory, of which some can be missed.
      const std::string message = refusal([&] { return read_picture(file); });
      if (message == "(accepted)" && form.starts_with("TIFF"))
        CHECK(blobs_in(file) == values_of(find_blobs(drawing()).partition));
      else
        CHECK_THAT(message, ContainsSubstring(file.string()));
    }
}

TEST_CASE("A changed byte in a PNG is refused") {
  const Folder folder;
  std::string bytes = png_of(raster_of(drawing(), 1, 8));
  bytes[bytes.size() - 30] ^= 4;
  CHECK_THAT(refusal([&] { return read_picture(folder.write("a.png", bytes)); }),
             ContainsSubstring("damaged PNG"));
}

TEST_CASE("What is no picture is refused with the reason") {
  const Folder folder;
  const auto reason = [](const std::filesystem::path& file) {
    return refusal([&] { return read_picture(file); });
  };
  CHECK_THAT(reason(folder / "missing.png"), ContainsSubstring("No such file"));
  CHECK_THAT(reason(folder / ""), ContainsSubstring("directory"));
  CHECK_THAT(reason(folder.write("empty.png", "")), ContainsSubstring("it is not a PNG"));
  CHECK_THAT(reason(folder.write("a.gif", "GIF89a")), ContainsSubstring("save it as PNG"));
  CHECK_THAT(reason(folder.write("a.pgm", "P2 2 1 9 3 10")), ContainsSubstring("above the largest"));
  CHECK_THAT(reason(folder.write("a.pgm", "P5 2 1 255\r\nab")), ContainsSubstring("CRLF"));
  CHECK_THAT(reason(folder.write("a.pgm", "P5 0 1 255\n")), ContainsSubstring("no cells"));
  CHECK_FALSE(is_picture(folder.write("run.png", "{}")));
}

TEST_CASE("Labels of 16 bits stay distinct") {
  const Folder folder;
  const Raster raster{5, 1, 1, 1, 16, {255, 256, 510, 0, 65535}};
  for (const std::string& bytes : {png_of(raster), netpbm_of(raster, 2), netpbm_of(raster, 5),
                                   tiff_of(raster), tiff_of(raster, {.big_endian = true})})
    CHECK(values_of(find_labels(read_picture(folder.write("a", bytes)))) == Values{255, 256, 510, 0, 65535});
}

TEST_CASE("Colours keep their order of channels") {
  const Folder folder;
  const Raster raster{2, 1, 1, 3, 8, {255, 0, 10, 20, 200, 0}};
  for (const std::string& bytes : {png_of(raster), bmp_of(raster, false), netpbm_of(raster, 6),
                                   tiff_of(raster), tiff_of(raster, {.planes = true})})
    CHECK(values_of(find_colors(read_picture(folder.write("a", bytes)))) == Values{0xff000a, 0x14c800});
}

TEST_CASE("A picture of zeros and ones is black and white, and its labels are raw") {
  const Folder folder;
  for (const int bits : {8, 16}) {
    const auto file = folder.write("a.png", png_of({5, 1, 1, 1, bits, {1, 0, 0, 1, 0}}));
    CHECK(blobs_in(file) == Values{1, -1, -1, 2, -1});
    CHECK(values_of(find_labels(read_picture(file))) == Values{1, 0, 0, 1, 0});
  }
  CHECK(blobs_in(folder.write("a.png", png_of({3, 1, 1, 2, 8, {1, 255, 0, 255, 1, 0}}))) ==
        Values{1, -1, -1});
}

TEST_CASE("Transparent pixels are vacuum whatever their colour") {
  const Folder folder;
  const Picture white_on_clear =
      picture_of(4, 1, 2, [](int x, int, int channel) { return channel == 0 || x == 2 ? 255 : 0; });
  for (const std::string& bytes :
       {png_of(raster_of(white_on_clear, 2, 8)), png_of(raster_of(white_on_clear, 4, 16)),
        tiff_of(raster_of(white_on_clear, 4, 8))}) {
    const auto file = folder.write("a", bytes);
    CHECK(blobs_in(file) == Values{-1, -1, 1, -1});
    CHECK(values_of(find_labels(read_picture(file)))[0] == -1);
    CHECK(values_of(find_colors(read_picture(file))) == Values{-1, -1, 0xffffff, -1});
  }
  const auto file =
      folder.write("a", png_of(raster_of(sketch({"##.#"}), 1, 8), {.palette = true, .clear_white = true}));
  CHECK(blobs_in(file) == Values{-1, -1, -1, -1});
  CHECK(values_of(find_blobs(read_picture(file), {true, {}, {}}).partition) == Values{-1, -1, 1, -1});
}

TEST_CASE("A picture is turned as a viewer shows it") {
  const Folder folder;
  const Raster stored{3, 2, 1, 1, 8, {10, 20, 30, 40, 50, 60}};
  const std::vector<Values> shown{
      {10, 20, 30, 40, 50, 60}, {30, 20, 10, 60, 50, 40}, {60, 50, 40, 30, 20, 10}, {40, 50, 60, 10, 20, 30},
      {10, 40, 20, 50, 30, 60}, {40, 10, 50, 20, 60, 30}, {60, 30, 50, 20, 40, 10}, {30, 60, 20, 50, 10, 40}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    INFO(orientation);
    const Picture picture = read_picture(folder.write("a", tiff_of(stored, {.orientation = orientation})));
    CHECK(picture.extent.cells[0] == (orientation > 4 ? 2 : 3));
    CHECK(values_of(find_labels(picture)) == shown[orientation - 1]);
    const Values plain =
        blobs_in(folder.write("a", tiff_of(raster_of(drawing(), 1, 8), {.orientation = orientation})));
    CHECK(blobs_in(folder.write("a", tiff_of(raster_of(drawing(), 1, 1), {.orientation = orientation}))) ==
          plain);
    CHECK(blobs_in(folder.write("a", jpeg_of(raster_of(drawing(), 1, 8), 90, orientation))) == plain);
  }
}

TEST_CASE("A TIFF stack's first page is z = 0, and an HDF5 volume is ordered like a result") {
  const Folder folder;
  write_tiff(folder / "a.tif", {2, 2, 2, 1, 16, {3, 4, 1, 2, 7, 8, 5, 6}});
  write_hdf5(folder / "a.h5", "labels", {2, 2, 2}, H5T_NATIVE_UINT8, {1, 2, 3, 4, 5, 6, 7, 8});
  for (const char* name : {"a.tif", "a.h5"}) {
    const Partition labels = find_labels(read_picture(folder / name));
    CHECK(labels.extent.dimensions == 3);
    Values values;
    for (const Part& part : labels.parts) values.push_back(part.value);
    CHECK(labels.paint(values) == Values{1, 2, 3, 4, 5, 6, 7, 8});
  }
}

TEST_CASE("A volume may have any integer or boolean type") {
  const Folder folder;
  const auto labels = [&](hid_t type, const std::vector<double>& values) {
    write_hdf5(folder / "a.h5", "labels", {1, values.size()}, type, values);
    return values_of(find_labels(read_picture(folder / "a.h5")));
  };
  static_cast<void>(hdf5::File::create(folder / "a.h5"));
  for (const hid_t type : {H5T_STD_I8LE, H5T_STD_I16BE, H5T_STD_I32LE, H5T_STD_I64BE})
    CHECK(labels(type, {-128, 0, 127}) == Values{-128, 0, 127});
  CHECK(labels(H5T_STD_U8LE, {255, 0}) == Values{255, 0});
  CHECK(labels(H5T_STD_U16BE, {65535, 256}) == Values{65535, 256});
  CHECK(labels(H5T_STD_U32LE, {4294967295, 1}) == Values{4294967295, 1});
  CHECK(labels(H5T_STD_U64LE, {0x1p62, 1}) == Values{std::int64_t{1} << 62, 1});
  CHECK(labels(H5T_STD_B8LE, {1, 0}) == Values{1, 0});

  const hdf5::Handle boolean(H5Tenum_create(H5T_NATIVE_INT8), "test");
  for (const std::int8_t value : {0, 1}) H5Tenum_insert(boolean.id(), value == 0 ? "FALSE" : "TRUE", &value);
  CHECK(labels(boolean.id(), {0, 1, 0}) == Values{0, 1, 0});
  CHECK(blobs_in(folder / "a.h5") == Values{-1, 1, -1});

  CHECK_THAT(refusal([&] { return labels(H5T_STD_U64LE, {0x1p63, 1}); }), ContainsSubstring("2^63"));
  CHECK_THAT(refusal([&] { return labels(H5T_NATIVE_FLOAT, {1, 2}); }),
             ContainsSubstring("does not hold integers"));
  CHECK_THAT(refusal([&] { return read_picture(folder / "a.h5", "lables"); }),
             ContainsSubstring(R"(did you mean "labels")"));
  write_hdf5(folder / "a.h5", "labels", {4}, H5T_NATIVE_INT, {1, 2, 3, 4});
  CHECK_THAT(refusal([&] { return read_picture(folder / "a.h5"); }),
             ContainsSubstring("[y, x] or [z, y, x]"));
}

TEST_CASE("A header that claims an absurd size is refused with the need and what is free") {
  const Folder folder;
  const auto png_claiming = [&](std::uint32_t side) {
    std::string bytes = png_of(raster_of(drawing(), 1, 8));
    const auto put = [&](std::size_t at, std::uint32_t value) {
      for (std::size_t i = 0; i < 4; ++i) bytes[at + i] = static_cast<char>(value >> (24 - 8 * i));
    };
    put(16, side);
    put(20, side);
    put(29, crc32(0, reinterpret_cast<const Bytef*>(&bytes[12]), 17));
    return bytes;
  };
  std::string bmp = bmp_of(raster_of(drawing(), 3, 8), false);
  bmp[20] = bmp[24] = 0x30;
  write_hdf5(folder / "a.h5", "labels", {1 << 20, 1 << 20, 1 << 20}, H5T_NATIVE_UINT8, {});
  for (const auto& file :
       {folder.write("a.png", png_claiming(4'000'000)), folder.write("b.png", png_claiming(2'000'000'000)),
        folder.write("a.pgm", "P5 3000000 3000000 255\n"), folder.write("a.bmp", bmp), folder / "a.h5"}) {
    INFO(file);
    CHECK_THROWS_WITH(read_picture(file), ContainsSubstring("need") && ContainsSubstring("are free"));
  }

  const Admit refuse = [](const Extent& extent) { throw InputError(size_text(extent)); };
  CHECK(refusal([&] { return read_picture(folder / "a.png", "", refuse); }) == "4000000 x 4000000");
}

}  // namespace voltgrid::test
