#pragma once

#include "io/result/fields.hpp"

namespace voltgrid::io {

/// From the arrays of this rank's block, readers that give the first rank whole layers. Every rank must make
/// the same reads; the others' values mean nothing.
[[nodiscard]] Fields gathered(Fields own, const Ranks& ranks);

}  // namespace voltgrid::io
