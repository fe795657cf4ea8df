#include "grid/launch.hpp"

#include <limits>
#include <stdexcept>

namespace voltgrid::grid {

Index counts_to_starts(const Space& space, int* counts, Index size) {
  Index total = 0;
  Kokkos::parallel_scan(
      "voltgrid::grid::counts_to_starts", Range<Index>(space, 0, size + 1),
      KOKKOS_LAMBDA(Index i, Index & sum, bool last_pass) {
        const int count = i < size ? counts[i] : 0;
        if (last_pass) counts[i] = static_cast<int>(sum);
        sum += count;
      },
      total);
  if (total > std::numeric_limits<int>::max())
    throw std::runtime_error("the geometry is too intricate: it has more than 2^31 pieces of surface");
  return total;
}

}  // namespace voltgrid::grid
