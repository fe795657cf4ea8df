#pragma once

#include <array>

#include "io/run/space.hpp"

namespace voltgrid::io {

/// A side's own key wins over its axis, and that over "rest". The r-z axis comes back as insulating.
[[nodiscard]] std::array<Side, 6> read_boundary(const Node& boundary, Space& space, bool axisymmetric);

}  // namespace voltgrid::io
