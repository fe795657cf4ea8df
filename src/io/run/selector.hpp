#pragma once

#include <string>

#include "io/run/space.hpp"

namespace voltgrid::io {

/// Of an entry under `electrodes`, `dielectrics` or `charges`. Only metal may have no thickness.
[[nodiscard]] Selector read_selector(const Node& entry, Space& space, bool is_metal);

/// A name for an entry that has none, such as "blob 2" or "#ff0000"; for a shape, empty.
[[nodiscard]] std::string selector_name(const Selector& selector);

}  // namespace voltgrid::io
