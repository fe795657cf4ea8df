#pragma once

#include <span>
#include <string>

#include "io/picture/partition.hpp"
#include "io/plot/frame.hpp"

namespace voltgrid::plot {

struct PartStyle {
  Color color{};
  std::string label;  ///< None if empty.
};

/// One page of a partition, with each part in its style and the axes in the picture's own pixels. Where
/// labels would cover each other, the larger parts keep theirs.
[[nodiscard]] Figure draw_numbered(const io::Partition& partition, std::span<const PartStyle> styles,
                                   int page, const std::string& title);

}  // namespace voltgrid::plot
