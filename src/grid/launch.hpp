// The launcher: the one place that knows how a processor's loops differ from a GPU's. A processor takes rows
// in parallel and walks along each; a GPU gives every pack a thread.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "grid/layout.hpp"
#include "grid/pack.hpp"

namespace voltgrid::grid {

template <class I>
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<I>, Bounds>;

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

/// A GPU's kernel that starts where the last one ended finds that part of its arrays still in the cache.
enum class Order { Forward, Backward };

inline Order alternating(Index step) { return step % 2 == 0 ? Order::Backward : Order::Forward; }

namespace detail {

template <int W, class Kernel>
KOKKOS_FORCEINLINE_FUNCTION void along_row(const Layout& layout, Cell cell, const Kernel& kernel) {
  const int end = layout.cells[0];
  for (; cell.x < end; cell.x += W, cell.at += W) kernel(cell);
}

/// Numbers a GPU's threads tile by tile, so that the cells of one block have most of their neighbours in it.
/// With plain rows, a stencil is limited by the traffic between the two caches.
struct Tiles {
  Layout layout;
  int width;
  bool backward;
  int bits[3] = {};             ///< A tile has 2^bits packs along each axis.
  std::uint32_t tiles[3] = {};  ///< Along each axis.
  std::uint32_t first = 0;      ///< The tile that this launch starts with.

  Tiles(const Layout& box, int pack_width, Order order = Order::Forward)
      : layout(box), width(pack_width), backward(order == Order::Backward) {
    const int most_bits[3] = {5, box.dimensions == 2 ? 2 : 1, 1};
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint32_t last = (axis == 0 ? box.packs(width) : box.cells[axis]) - 1;
      bits[axis] = std::min<int>(most_bits[axis], std::bit_width(last));
      tiles[axis] = (last >> bits[axis]) + 1;
    }
  }

  /// Threads are numbered in 32 bits, so a very large grid takes several calls of launch(Tiles, threads).
  template <class Launch>
  void in_batches(const Launch& launch) {
    const int shift = bits[0] + bits[1] + bits[2];
    const Index all = Index{tiles[0]} * tiles[1] * tiles[2], at_once = Index{1} << (27 - shift);
    for (; first < all; first += at_once) launch(*this, std::min(at_once, all - first) << shift);
  }

  /// May lie outside the layout.
  KOKKOS_FORCEINLINE_FUNCTION Cell pack(std::uint32_t thread) const {
    std::uint32_t tile = first + (thread >> (bits[0] + bits[1] + bits[2])), place[3];
    VOLTGRID_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint32_t rest = axis == 2 || tile < tiles[axis] ? 0 : tile / tiles[axis];
      const std::uint32_t along = tile - rest * tiles[axis];
      place[axis] =
          (backward ? tiles[axis] - 1 - along : along) << bits[axis] | (thread & ((1U << bits[axis]) - 1));
      thread >>= bits[axis];
      tile = rest;
    }
    return layout.cell(place[0] * width, place[1], place[2]);
  }
};

template <class Kernel>
struct PerPack {
  Tiles tiles;
  Kernel kernel;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t thread) const {
    if (const Cell cell = tiles.pack(thread); tiles.layout.contains(cell)) kernel(cell);
  }
};

template <class Total, class Kernel>
struct TotalOfPacks {
  using value_type = Total;
  Tiles tiles;
  Kernel kernel;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t thread, Total& total) const {
    if (const Cell cell = tiles.pack(thread); tiles.layout.contains(cell)) total.add(kernel(cell).total());
  }
  KOKKOS_FORCEINLINE_FUNCTION void init(Total& total) const { total = Total::none(); }
  KOKKOS_FORCEINLINE_FUNCTION void join(Total& total, const Total& other) const { total.add(other); }
};

}  // namespace detail

/// Calls kernel(Cell) for every pack of W cells.
template <int W, class Kernel>
void for_each(const Space& space, const char* label, const Layout& layout, const Kernel& kernel,
              Order order = Order::Forward) {
  if constexpr (on_gpu) {
    detail::Tiles(layout, W, order).in_batches([&](const detail::Tiles& tiles, Index threads) {
      Kokkos::parallel_for(label, Range<std::uint32_t>(space, 0, threads),
                           detail::PerPack<Kernel>{tiles, kernel});
    });
  } else {
    Kokkos::parallel_for(label, Range<Index>(space, 0, layout.rows()), [&](Index row) {
      const Kernel local = kernel;  // No store can alias a copy, so it stays in registers.
      detail::along_row<W>(layout, layout.start_of_row(row), local);
    });
  }
}

/// For work so small that launching its steps one by one would take longer than doing them.
inline auto one_team(const Space& space) {
  constexpr int size = on_gpu ? 256 : 1;
  return Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<size, 1>>(space, 1, size);
}

/// Adds up the Part that kernel(Cell) returns for every pack; a Part has the members of Terms. The order
/// of the additions depends on neither the run nor the number of threads.
template <int W, class Part, class Kernel>
auto reduce(const Space& space, const char* label, const Layout& layout, const Kernel& kernel) {
  using Total = decltype(Part::none().total());
  Total total = Total::none();
  if constexpr (on_gpu) {
    detail::Tiles(layout, W).in_batches([&](const detail::Tiles& tiles, Index threads) {
      Total batch = Total::none();
      Kokkos::parallel_reduce(label, Range<std::uint32_t>(space, 0, threads),
                              detail::TotalOfPacks<Total, Kernel>{tiles, kernel}, batch);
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
        detail::along_row<W>(layout, layout.start_of_row(row),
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
