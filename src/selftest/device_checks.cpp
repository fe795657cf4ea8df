#include "selftest/device_checks.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include "grid/launch.hpp"
#include "grid/workspace.hpp"

namespace voltgrid::selftest {

std::int64_t words_changed_by_round_trip(int count) {
  std::vector<std::uint64_t> sent(count);
  std::ranges::generate(sent, std::mt19937_64(count));
  grid::Workspace workspace;
  const std::uint64_t* from = workspace.upload(sent);
  auto* to = workspace.take<std::uint64_t>(count);
  grid::for_each_index(
      workspace.space, "voltgrid::selftest::copy", count, KOKKOS_LAMBDA(grid::Index i) { to[i] = from[i]; });
  const std::vector<std::uint64_t> received = workspace.download(to, count);
  std::int64_t changed = 0;
  for (int i = 0; i < count; ++i) changed += sent[i] != received[i] ? 1 : 0;
  return changed;
}

std::int64_t cells_missed_by_kernel(int nx, int ny, int nz) {
  const grid::Layout layout(3, {nx, ny, nz});
  grid::Workspace workspace;
  int* values = workspace.take<int>(layout.size());
  grid::for_each<1>(
      workspace.space, "voltgrid::selftest::touch", layout,
      KOKKOS_LAMBDA(const grid::Cell& cell) { values[cell.at] += 1 + cell.x + nx * (cell.y + ny * cell.z); });
  const std::vector<int> received = workspace.download(values, layout.size());
  std::int64_t missed = 0;
  for (int z = 0, number = 0; z < nz; ++z)
    for (int y = 0; y < ny; ++y)
      for (int x = 0; x < nx; ++x) missed += received[layout.offset(x, y, z)] != ++number ? 1 : 0;
  return missed;
}

}  // namespace voltgrid::selftest
