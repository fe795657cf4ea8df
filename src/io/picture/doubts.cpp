#include "io/picture/doubts.hpp"

#include <fmt/format.h>

#include <cmath>

#include "grid/messages.hpp"
#include "io/picture/brightness.hpp"

namespace voltgrid::io {
namespace {

constexpr std::int64_t many_specks = 200;

/// Whether both blob and vacuum lie within `reach` of a pixel.
bool is_near_edge(const Partition& blobs, int column, std::size_t row, int reach) {
  const int begin = std::max(0, column - reach), end = std::min(blobs.extent.cells[0], column + reach + 1);
  bool blob = false, vacuum = false;
  return any_row_near(blobs.extent, row, reach, [&](std::size_t near) {
    const auto found = blobs.overlapping(near, begin, end);
    blob |= !found.empty();
    vacuum |= found.empty() || found[0].begin > begin || found[0].end < end;
    return blob && vacuum;
  });
}

/// A grey is no edge if it is flat, or too far from one: the greyer, the nearer it must be.
bool is_area(const Picture& picture, const Partition& blobs, std::size_t row, int begin, int end,
             double share) {
  if (picture.is_volume) return share != 0 && share != 1;
  const double greyness = std::min(share, 1 - share);
  if (greyness <= 1.0 / 16) return false;
  // Compression leaves flat greys of its own beside an edge.
  if ((!picture.lossy || greyness > 0.25) && is_flat(picture, row, begin, end)) return true;
  for (int column = begin; column < end; ++column)
    if (!is_near_edge(blobs, column, row, greyness > 0.25 ? 6 : 16)) return true;
  return false;
}

std::string grey_areas(const Picture& picture, const Brightness& brightness, const Partition& blobs) {
  std::string message;
  for (std::size_t row = 0; row < picture.extent.rows() && message.empty(); ++row)
    for_each_run(picture, row, [&](int begin, int end, const Rgba& pixel) {
      const double grey = brightness.grey(pixel);
      if (brightness.is_pure(grey) || !message.empty() ||
          !is_area(picture, blobs, row, begin, end, brightness.share(grey)))
        return;

      message = fmt::format(
          "{} has {} that are not edges, such as the grey value {:.0f} of {} at pixel {}. To read it as "
          "black and "
          "white, set geometry.threshold to the darkest grey that is white (--set geometry.threshold={}); to "
          "keep "
          "the values apart, select with \"{}\" in a run file, which voltgrid inspect writes",
          picture.file.string(), pixel.is_grey() ? "grey areas" : "coloured areas", grey, picture.white,
          picture.place_text(begin, row), std::max(1.0, std::floor(grey)),
          pixel.is_grey() ? "label" : "color");
    });
  if (!picture.piece) return message;
  const std::string of_all = grid::joined(picture.piece->ranks, message.empty() ? message : message + '\0');
  return of_all.substr(0, of_all.find('\0'));
}

}  // namespace

Doubts find_doubts(const Picture& picture, const BlobOptions& options, const Partition& blobs) {
  Doubts doubts;
  if (!options.threshold && blobs.soft_pixels > 0)
    doubts.grey_areas = grey_areas(picture, Brightness(picture, options), blobs);

  std::int64_t white = 0, specks = 0;
  for (const Part& blob : blobs.parts) {
    white += blob.pixels;
    specks += blob.pixels == 1 ? 1 : 0;
  }
  const double white_share = static_cast<double>(white) / static_cast<double>(blobs.whole().size());
  if (!options.invert && white_share > 0.5)
    doubts.mostly_white = fmt::format(
        "{} is mostly white ({:.0f}%), and white is metal. If the electrodes are black, set geometry.invert "
        "to true "
        "(--set geometry.invert=true); if they are white, set it to false",
        picture.file.string(), 100 * white_share);
  if (!options.min_blob && specks >= many_specks)
    doubts.specks = fmt::format(
        "{} has {} specks of one pixel, which may be noise or dithering. To drop them, set geometry.min_blob "
        "to the "
        "pixels in the smallest real blob (--set geometry.min_blob=2); to keep them, set it to 1",
        picture.file.string(), specks);
  return doubts;
}

}  // namespace voltgrid::io
