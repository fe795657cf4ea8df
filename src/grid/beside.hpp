#pragma once

#include "grid/catalog.hpp"

namespace voltgrid::grid {

/// The slots of the runs on either side of one, for keys that depend only on their nearest cells. Where such
/// a cell equals that of the run's own slot, the own slot stands in. So a uniform run keeps its key although
/// its neighbour's far end is not uniform.
struct alignas(8) Beside {
  int left, right;
};

template <class T, int N>
struct FindBeside {
  Layout layout;
  Table<T, N> table;
  Beside* beside;  ///< Like the slots.

  KOKKOS_FORCEINLINE_FUNCTION int slot_for(const Cell& run, int x) const {
    const int own = table.slot(run.at), other = table.slot(run.at - run.x + layout.wrap(0, x));
    if (other == own || x < 0 || x >= layout.cells[0]) return other;
    const T *a = table.entry(own, x), *b = table.entry(other, x);
    bool same = true;
    VOLTGRID_UNROLL
    for (int k = 0; k < N; ++k) same &= a[k * run_length] == b[k * run_length];
    return same ? own : other;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Cell& run) const {
    const int end = Kokkos::min(run.x + run_length, layout.cells[0]);
    beside[run.at / run_length] = {slot_for(run, run.x - 1), slot_for(run, end)};
  }
};

template <class T, int N>
const Beside* find_beside(Workspace& workspace, const Layout& layout, const Table<T, N>& table,
                          Buffer<Beside>& memory) {
  Beside* beside = workspace.reserve(memory, layout.size() / run_length);
  for_each<run_length>(workspace.space, "voltgrid::grid::find_beside", layout.with_halo(),
                       FindBeside<T, N>{layout, table, beside});
  return beside;
}

}  // namespace voltgrid::grid
