// Each rank has surveyed its piece of a volume. These give all of them the parts of the whole, numbered as
// one rank would number them. A partition that is no piece stays as it is.
#pragma once

#include "io/picture/partition.hpp"

namespace voltgrid::io {

/// Parts that touch, if only by a corner, become one.
void join_pieces_by_touch(Partition& partition);
/// Parts of equal value become one.
void join_pieces_by_value(Partition& partition);

}  // namespace voltgrid::io
