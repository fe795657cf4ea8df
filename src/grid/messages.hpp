// What ranks tell each other. All of them must make each call, in the same order. One alone sends nothing.
#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <type_traits>
#include <vector>

#include "voltgrid/ranks.hpp"

namespace voltgrid::grid {

/// Bytes for another rank, or room for bytes from it.
struct Message {
  int peer, tag;
  void* data;
  std::size_t bytes;
};

// These five are all that is asked of MPI.

/// Only the ranks that the messages name take part.
void send_and_receive(const Ranks& ranks, std::span<const Message> out, std::span<const Message> in);
/// Joins every rank's bytes, in the order of the ranks. `sizes` has their numbers.
void gather_bytes(const Ranks& ranks, const void* own, std::span<const std::size_t> sizes, void* all);
/// Each entry becomes its sum over the ranks.
void add_up(const Ranks& ranks, std::span<double> values);
void wait_for_all(const Ranks& ranks);
/// Whether a Message may point into a GPU's memory.
[[nodiscard]] bool mpi_reaches_gpu_memory();

/// By rank.
template <class T>
[[nodiscard]] std::vector<T> one_from_each(const Ranks& ranks, const T& own) {
  static_assert(std::is_trivially_copyable_v<T>);
  std::vector<T> all(ranks.size(), own);
  if (ranks.size() > 1) gather_bytes(ranks, &own, std::vector(all.size(), sizeof own), all.data());
  return all;
}

/// Every rank's vector or string, one after the other.
template <class List>
[[nodiscard]] List joined(const Ranks& ranks, List own) {
  using T = typename List::value_type;
  static_assert(std::is_trivially_copyable_v<T>);
  if (ranks.size() == 1) return own;
  const std::vector<std::size_t> sizes = one_from_each(ranks, own.size() * sizeof(T));
  List all(std::reduce(sizes.begin(), sizes.end()) / sizeof(T), T{});
  gather_bytes(ranks, own.data(), sizes, all.data());
  return all;
}

/// The first rank's vector or string.
template <class List>
[[nodiscard]] List from_first(const Ranks& ranks, List own) {
  return joined(ranks, ranks.rank() == 0 ? std::move(own) : List{});
}

[[nodiscard]] inline double sum_over(const Ranks& ranks, double own) {
  add_up(ranks, {&own, 1});
  return own;
}

}  // namespace voltgrid::grid
