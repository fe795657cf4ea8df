#include "io/picture/labels.hpp"

#include "io/picture/pieces.hpp"
#include "io/picture/value_parts.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {

Partition find_labels(const Picture& picture) {
  Partition partition = parts_by_value(picture, [&](const Rgba& pixel, int column, std::size_t row) {
    if (!pixel.is_grey())
      throw InputError(picture.file.string() + " has colour at pixel " + picture.place_text(column, row) +
                       R"(, and labels are grey values; select with "color" instead of "label")");
    return pixel.red;
  });
  partition.survey();
  join_pieces_by_value(partition);
  return partition;
}

}  // namespace voltgrid::io
