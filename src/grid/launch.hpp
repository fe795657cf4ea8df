// The launcher: the one place that knows how a processor's loops differ from a GPU's. A processor takes rows
// in parallel and walks along each; a GPU gives every pack a thread.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "grid/halo.hpp"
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

/// Divides numbers below 2^31 by two multiplications. A true division would delay a thread's first load.
struct Divisor {
  std::uint32_t value;
  std::uint64_t inverse = ((std::uint64_t{1} << 63) - 1) / value + 1;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t into(std::uint32_t number) const {
    return ((inverse >> 32) * number + ((inverse & 0xffffffffU) * number >> 32)) >> 31;
  }
};

/// Some rows of a layout, with one of a GPU's threads for each pack.
struct Batch {
  Layout layout;
  Divisor packs_in_row, rows_in_plane;
  std::uint32_t first_row, threads;
  bool backward;

  template <int W>
  KOKKOS_FORCEINLINE_FUNCTION Cell pack(std::uint32_t thread) const {
    if (backward) thread = threads - 1 - thread;
    const std::uint32_t row = packs_in_row.into(thread), z = rows_in_plane.into(first_row + row);
    return layout.cell((thread - row * packs_in_row.value) * W,
                       layout.low[1] + first_row + row - z * rows_in_plane.value, layout.low[2] + z);
  }
};

/// Threads are numbered in 32 bits, so a very large grid takes several calls of launch(Batch).
template <int W, class Launch>
void in_batches(const Layout& layout, Order order, const Launch& launch) {
  const std::uint32_t packs = layout.packs(W), rows_in_plane = layout.held[1];
  const Index at_once = std::max<Index>((1 << 27) / packs, 1);
  for (Index first = 0; first < layout.rows(); first += at_once)
    launch(Batch{layout,
                 {packs},
                 {rows_in_plane},
                 static_cast<std::uint32_t>(first),
                 static_cast<std::uint32_t>(std::min(at_once, layout.rows() - first) * packs),
                 order == Order::Backward});
}

template <int W, class Kernel>
struct PerPack {
  Batch batch;
  Kernel kernel;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t thread) const { kernel(batch.pack<W>(thread)); }
};

struct Now {
  template <class... Launch>
  void operator()(const Launch&... launch) const {
    Kokkos::parallel_for(launch...);
  }
};

/// Calls then(label, policy, functor) for each batch.
template <int W, class Kernel, class Then>
void thread_per_pack(const Space& space, const std::string& label, const Layout& layout, const Kernel& kernel,
                     Order order, const Then& then) {
  in_batches<W>(layout, order, [&](const Batch& batch) {
    then(label, Range<std::uint32_t>(space, 0, batch.threads), PerPack<W, Kernel>{batch, kernel});
  });
}

/// Kokkos would give each block its own stretch of rows, and the cache would then hold no row until its
/// neighbour needs it. So all the threads step through the grid together.
template <int W, class Part, class Total, class Kernel>
struct TotalOfPacks {
  using value_type = Total;
  Batch batch;
  Kernel kernel;
  std::uint32_t stride;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t first, Total& total) const {
    Part part = Part::none();
    VOLTGRID_ROLLED
    for (std::uint32_t i = first; i < batch.threads; i += stride) part.add(kernel(batch.pack<W>(i)));
    total.add(part.total());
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
    detail::thread_per_pack<W>(space, label, layout, kernel, order, detail::Now{});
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

/// Adds up the Part that kernel(Cell) returns for every pack of every rank; a Part has the members of Terms.
/// The order of the additions depends on neither the run nor the number of threads.
template <int W, class Part, class Kernel>
auto reduce(const Space& space, const char* label, const Layout& layout, const Kernel& kernel) {
  using Total = decltype(Part::none().total());
  Total total = Total::none();
  if constexpr (on_gpu) {
    detail::in_batches<W>(layout, Order::Forward, [&](const detail::Batch& batch) {
      // No more threads than run at once, which their registers limit to half of the most, or less with many
      // terms.
      constexpr int eighths = sizeof(Part) > 64 ? 3 : 4;
      const auto stride = std::min<std::uint32_t>(batch.threads, space.concurrency() / 8 * eighths);
      Total part = Total::none();
      Kokkos::parallel_reduce(label, Range<std::uint32_t>(space, 0, stride),
                              detail::TotalOfPacks<W, Part, Total, Kernel>{batch, kernel, stride}, part);
      total.add(part);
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
  if (layout.halo == nullptr) return total;
  Total of_all = Total::none();
  for (const Total& of_rank : one_from_each(layout.halo->ranks(), total)) of_all.add(of_rank);
  return of_all;
}

/// Calls kernel(i) for every i below `count`.
template <class Kernel>
void for_each_index(const Space& space, const char* label, Index count, const Kernel& kernel) {
  Kokkos::parallel_for(label, Range<Index>(space, 0, count), kernel);
}

/// Turns counts into the sums of those before each, stores their total after the last, and returns it.
Index counts_to_starts(const Space& space, int* counts, Index size);

}  // namespace voltgrid::grid
