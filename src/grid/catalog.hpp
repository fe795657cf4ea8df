// Finds the distinct runs of a grid, so that a Table computes and stores each once.
#pragma once

#include <bit>
#include <cstdint>

#include "grid/launch.hpp"
#include "grid/table.hpp"
#include "grid/workspace.hpp"

namespace voltgrid::grid {

/// Everything that a run's coefficients depend on. Runs with equal keys share a slot.
template <int N, int W = 1>
struct Key {
  Pack<std::uint32_t, W> words[N];  ///< In packs, so that a processor compares many at once.

  KOKKOS_FORCEINLINE_FUNCTION void set(int i, std::uint32_t word) { words[i / W].lane[i % W] = word; }

  /// Multilinear, so that the products do not wait for each other.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t hash() const {
    std::uint64_t sum = 0;
    std::uint32_t factor = 0x9e3779b9U;
    VOLTGRID_UNROLL
    for (int i = 0; i < N * W; ++i) {
      factor = (factor ^ (factor >> 15)) * 0x2c1b3c6dU + 0x297a2d39U;
      sum += std::uint64_t{words[i / W].lane[i % W]} * factor;
    }
    return ((sum ^ (sum >> 29)) * 0xbf58476d1ce4e5b9ULL) >> 32;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool equals(const Key& other) const {
    Pack<std::uint32_t, W> difference = {};
    VOLTGRID_UNROLL
    for (int i = 0; i < N; ++i) difference |= words[i] ^ other.words[i];
    return bits_in_any(difference) == 0;
  }
};

/// The slots of a Table. Which run gets which number varies, but no result depends on that.
struct Catalog {
  /// Below this many runs, searching costs more than it saves.
  static constexpr Index fewest_shared = on_gpu ? 40000 : 256;

  Layout layout;
  int* slots = nullptr;
  std::uint32_t* examples = nullptr;  ///< The number of one run of each slot, from slot 1.
  int count = 0;                      ///< Without slot 0.

  Catalog() = default;
  /// At first every run has a slot of its own.
  Catalog(Workspace& workspace, const Layout& box);

  [[nodiscard]] bool is_shared() const { return layout.runs() >= fewest_shared; }

  template <class T, int N>
  Table<T, N> table(Workspace& workspace, Buffer<T>& pool, Index more_slots = 0) const {
    return {slots, workspace.reserve(pool, (count + 1 + more_slots) * Table<T, N>::slot_size)};
  }
};

namespace detail {

inline constexpr std::uint32_t runs_per_call = on_gpu ? 1 : 64;

/// Open addressing. The first run to claim a key takes a new slot; the others note where that run is.
template <class KeyOf>
struct Claim {
  Catalog catalog;
  KeyOf key_of;
  std::uint32_t* owners;
  std::uint32_t mask;
  std::uint32_t stride;

  /// Takes `runs_per_call` runs in a row. One that is like the last needs no search.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index i) const {
    const Layout& layout = catalog.layout;
    const std::uint32_t first = static_cast<std::uint32_t>(i) * stride * runs_per_call;
    Cell cell = layout.pack(first, run_length);
    auto last_key = key_of(cell);
    std::uint32_t owner = claim(first, cell, last_key);
    for (std::uint32_t run = first + 1; run < Kokkos::min<Index>(first + runs_per_call, layout.runs());
         ++run) {
      cell = cell.x + run_length < layout.cells[0] ? layout.cell(cell.x + run_length, cell.y, cell.z)
                                                   : layout.pack(run, run_length);
      if (const auto key = key_of(cell); key.equals(last_key))
        catalog.slots[cell.at / run_length] = -static_cast<int>(owner);
      else
        owner = claim(run, cell, last_key = key);
    }
  }

  /// Returns the owner's place among the slots.
  template <int N, int W>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t claim(std::uint32_t run, const Cell& cell,
                                                  const Key<N, W>& key) const {
    int& slot = catalog.slots[cell.at / run_length];
    for (std::uint32_t place = key.hash() & mask;; place = (place + 1) & mask) {
      // A GPU's atomic loads pass its first cache, and would queue up. A stale zero only costs an exchange.
      std::uint32_t owner = on_gpu ? owners[place] : Kokkos::atomic_load(owners + place);
      if (owner == 0) owner = Kokkos::atomic_compare_exchange(owners + place, 0U, run + 1);
      if (owner == 0) {
        const std::uint32_t number = Kokkos::atomic_fetch_add(owners + mask + 1, 1U);
        catalog.examples[number] = run;
        slot = static_cast<int>(number) + 1;
      }
      if (owner == 0 || owner == run + 1) return cell.at / run_length;
      const Cell other = catalog.layout.pack(owner - 1, run_length);
      if (key.equals(key_of(other))) {
        slot = -static_cast<int>(other.at / run_length);
        return other.at / run_length;
      }
    }
  }
};

void follow_claims(const Space& space, const Catalog& catalog);

template <int W, class Kernel>
struct PerEntry {
  Catalog catalog;
  Kernel kernel;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index i) const {
    const int number = static_cast<int>(i / (run_length / W)), shift = i % (run_length / W) * W;
    Cell cell = catalog.layout.pack(catalog.examples[number], run_length);
    cell.x += shift;
    cell.at += shift;
    kernel(number + 1, cell);
  }
};

}  // namespace detail

/// Gives one slot to all the runs for which key_of(first cell) is the same.
template <class KeyOf>
void classify(Workspace& workspace, Catalog& catalog, const KeyOf& key_of) {
  if (!catalog.is_shared()) return;
  const Index runs = catalog.layout.runs();
  const std::uint32_t size = std::bit_ceil(static_cast<std::uint32_t>(runs + runs / 4));
  auto* owners = workspace.scratch<std::uint32_t>(Index{size} + 1);  // The last counts the slots.
  workspace.clear(owners, (std::size_t{size} + 1) * sizeof(std::uint32_t));
  // A sample claims the commonest keys first, or all of a GPU's threads would fight for the same place.
  const auto claim_every = [&](std::uint32_t stride) {
    for_each_index(workspace.space, "voltgrid::grid::claim_slots",
                   (runs - 1) / (Index{stride} * detail::runs_per_call) + 1,
                   detail::Claim<KeyOf>{catalog, key_of, owners, size - 1, stride});
  };
  if (on_gpu) claim_every(251);
  claim_every(1);
  detail::follow_claims(workspace.space, catalog);
  workspace.copy_out(&catalog.count, owners + size, sizeof catalog.count);
}

/// Calls kernel(slot, Cell) for every pack of one run of each slot, padding included.
template <int W, class Kernel>
void for_each_entry(const Space& space, const char* label, const Catalog& catalog, const Kernel& kernel) {
  for_each_index(space, label, Index{catalog.count} * (run_length / W),
                 detail::PerEntry<W, Kernel>{catalog, kernel});
}

/// Makes a table that has the other ranks' rows too. kernel_for(table) gives the kernel for for_each_entry().
template <int N, class T, class KernelFor>
Table<T, N> tabulate(Workspace& workspace, const char* label, const Catalog& catalog, Buffer<T>& pool,
                     const KernelFor& kernel_for) {
  Halo* halo = catalog.layout.halo;
  const auto table = catalog.table<T, N>(
      workspace, pool, halo != nullptr ? halo->fetch_slots(catalog.slots, catalog.count) : 0);
  for_each_entry<decltype(kernel_for(table))::width>(workspace.space, label, catalog, kernel_for(table));
  if (halo != nullptr) halo->fetch_entries(table.pool, table.slot_size * sizeof(T));
  return table;
}

}  // namespace voltgrid::grid
