// The launcher: the one place that knows how a processor's loops differ from a GPU's. A processor takes rows
// in parallel and walks along each; a GPU gives every pack a thread.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "grid/layout.hpp"
#include "grid/pack.hpp"

namespace voltgrid::grid {

template <class I>
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<I>>;

/// What a reduction adds up: first `Sums` sums, then `Peaks` maxima.
template <int Sums, int Peaks = 0, class T = double, int W = 1>
struct Terms {
  Pack<T, W> term[Sums + Peaks];

  KOKKOS_FORCEINLINE_FUNCTION static Terms none() {
    Terms result;
    VOLTGRID_UNROLL
    for (int k = 0; k < Sums + Peaks; ++k)
      result.term[k] = splat<W>(k < Sums ? T{0} : Kokkos::Experimental::finite_min_v<T>);
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(const Terms& other) {
    VOLTGRID_UNROLL
    for (int k = 0; k < Sums + Peaks; ++k)
      term[k] = k < Sums ? term[k] + other.term[k] : larger(term[k], other.term[k]);
  }

  KOKKOS_FORCEINLINE_FUNCTION Terms<Sums, Peaks> total() const {
    Terms<Sums, Peaks> result;
    VOLTGRID_UNROLL
    for (int k = 0; k < Sums + Peaks; ++k) {
      T value = term[k].lane[0];
      VOLTGRID_UNROLL
      for (int i = 1; i < W; ++i)
        value = k < Sums ? value + term[k].lane[i] : Kokkos::max(value, T{term[k].lane[i]});
      result.term[k].lane[0] = value;
    }
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION T operator[](int k) const { return term[k].lane[0]; }
};

namespace detail {

template <int W, class Kernel>
KOKKOS_FORCEINLINE_FUNCTION void along_row(const Layout& layout, Index row, const Kernel& kernel) {
  const int end = layout.cells[0];
  for (Cell cell = layout.pack(0, W, row); cell.x < end; cell.x += W, cell.at += W) kernel(cell);
}

template <int W, class Kernel>
struct PerPack {
  Layout layout;
  std::uint32_t first_row;
  Kernel kernel;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t i) const { kernel(layout.pack(i, W, first_row)); }
};

template <int W, class Total, class Kernel>
struct TotalOfPacks : PerPack<W, Kernel> {
  using value_type = Total;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t i, Total& total) const {
    total.add(this->kernel(this->layout.pack(i, W, this->first_row)).total());
  }
  KOKKOS_FORCEINLINE_FUNCTION void init(Total& total) const { total = Total::none(); }
  KOKKOS_FORCEINLINE_FUNCTION void join(Total& total, const Total& other) const { total.add(other); }
};

/// A GPU's threads are numbered in 32 bits, so a very large grid takes several launches.
template <class Launch>
void in_batches(const Layout& layout, int width, const Launch& launch) {
  const Index in_row = layout.packs(width), most_rows = std::max<Index>(1, (Index{1} << 28) / in_row);
  for (Index row = 0; row < layout.rows(); row += most_rows)
    launch(static_cast<std::uint32_t>(row), std::min(most_rows, layout.rows() - row) * in_row);
}

}  // namespace detail

/// Calls kernel(Cell) for every pack of W cells.
template <int W, class Kernel>
void for_each(const Space& space, const char* label, const Layout& layout, const Kernel& kernel) {
  if constexpr (on_gpu) {
    detail::in_batches(layout, W, [&](std::uint32_t row, Index packs) {
      Kokkos::parallel_for(label, Range<std::uint32_t>(space, 0, packs),
                           detail::PerPack<W, Kernel>{layout, row, kernel});
    });
  } else {
    Kokkos::parallel_for(label, Range<Index>(space, 0, layout.rows()), [&](Index row) {
      const Kernel local = kernel;  // No store can alias a copy, so it stays in registers.
      detail::along_row<W>(layout, row, local);
    });
  }
}

/// The same, by one team inside a kernel.
template <int W, class Team, class Kernel>
KOKKOS_FORCEINLINE_FUNCTION void for_each_in_team(const Team& team, const Layout& layout,
                                                  const Kernel& kernel) {
  if constexpr (on_gpu) {
    const int packs = static_cast<int>(layout.rows()) * layout.packs(W);
    for (int i = team.team_rank(); i < packs; i += team.team_size()) kernel(layout.pack(i, W));
  } else {
    for (Index row = team.team_rank(); row < layout.rows(); row += team.team_size())
      detail::along_row<W>(layout, row, kernel);
  }
  team.team_barrier();
}

/// Adds up the Part that kernel(Cell) returns for every pack; a Part has the members of Terms. The order
/// of the additions depends on neither the run nor the number of threads.
template <int W, class Part, class Kernel>
auto reduce(const Space& space, const char* label, const Layout& layout, const Kernel& kernel) {
  using Total = decltype(Part::none().total());
  Total total = Total::none();
  if constexpr (on_gpu) {
    detail::in_batches(layout, W, [&](std::uint32_t row, Index packs) {
      Total batch = Total::none();
      Kokkos::parallel_reduce(label, Range<std::uint32_t>(space, 0, packs),
                              detail::TotalOfPacks<W, Total, Kernel>{{layout, row, kernel}}, batch);
      total.add(batch);
    });
  } else {
    std::array<Total, 1024> of_block;
    const Index rows = layout.rows(), blocks = std::min<Index>(rows, of_block.size());
    Kokkos::parallel_for(label, Range<Index>(space, 0, blocks), [&](Index block) {
      const Kernel local = kernel;
      Total sum = Total::none();
      for (Index row = block * rows / blocks; row < (block + 1) * rows / blocks; ++row) {
        Part part = Part::none();
        detail::along_row<W>(layout, row,
                             [&](const Cell& cell) __attribute__((always_inline)) { part.add(local(cell)); });
        sum.add(part.total());
      }
      of_block[block] = sum;
    });
    space.fence(label);
    for (Index block = 0; block < blocks; ++block) total.add(of_block[block]);
  }
  return total;
}

/// Calls kernel(i) for every i below `count`.
template <class Kernel>
void for_each_index(const Space& space, const char* label, Index count, const Kernel& kernel) {
  Kokkos::parallel_for(label, Range<Index>(space, 0, count), kernel);
}

/// Turns counts into the sums of those before each, stores their total after the last, and returns it.
Index counts_to_starts(const Space& space, int* counts, Index size);

}  // namespace voltgrid::grid
