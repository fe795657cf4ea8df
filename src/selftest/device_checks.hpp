#pragma once

#include <cstdint>

namespace voltgrid::selftest {

/// Sends `count` arbitrary 64-bit words through a kernel and back. Returns how many came back changed.
std::int64_t words_changed_by_round_trip(int count);

/// Has a kernel add each cell's number to it, and returns how many cells then hold anything else.
std::int64_t cells_missed_by_kernel(int nx, int ny, int nz);

}  // namespace voltgrid::selftest
