#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "grid/division.hpp"
#include "grid/layout.hpp"
#include "grid/messages.hpp"
#include "grid/workspace.hpp"

namespace voltgrid::grid {

/// Fetches the other ranks' rows of one array.
using Exchange = std::function<void()>;

/// The rows of a layout's arrays that other ranks own, and how they are fetched.
class Halo {
 public:
  /// As a depth: the arrays hold the whole grid, and every row is fetched.
  static constexpr int everything = -1;

  /// For `depth` rows around this rank's block, corners included.
  Halo(Workspace& workspace, const Layout& layout, Division cut, int depth);

  [[nodiscard]] const Ranks& ranks() const { return workspace_.ranks; }

  template <class T>
  void fetch(T* values) {
    transfer(rows_out_, rows_in_, values, run_length * sizeof(T), runs_in_row_);
  }

  /// For a Table with `count` slots of this rank's own: gives the fetched rows slots after those, one for
  /// each that a neighbour uses there, and returns how many. Rows that repeat thus still share their
  /// coefficients.
  int fetch_slots(int* slots, int count);
  /// Fills those slots, once every rank has computed its own.
  void fetch_entries(void* pool, std::size_t slot_bytes) {
    transfer(entries_out_, entries_in_, pool, slot_bytes, 1);
  }

  const Division division;

 private:
  /// Pieces of an array, message by message.
  struct Pieces {
    std::vector<int> peers, tags;
    std::vector<Index> starts{0};  ///< Of each message's pieces.
    std::vector<Index> places;     ///< Of each piece, in some unit.
    Buffer<Index> places_on_device;
  };

  /// Each piece is `length` units of `unit` bytes. Leaves those sent in packed_, and after them those
  /// received.
  void transfer(const Pieces& out, const Pieces& in, void* array, std::size_t unit, Index length);
  /// Lists the distinct ones of each message's `slots`, on the host. If `next` is set, renumbers them from
  /// there.
  void list_entries(const Pieces& rows, int* slots, Pieces& entries, int* next);

  Workspace& workspace_;
  Index runs_in_row_;
  Pieces rows_out_, rows_in_, entries_out_, entries_in_;
  Buffer<std::byte> packed_;
  bool staged_;  ///< Messages pass through the host's memory.
  Kokkos::View<std::byte*, Kokkos::SharedHostPinnedSpace> staging_;
};

/// Each of `count` numbers in the device's memory becomes its sum over the ranks.
void add_up_on_device(const Workspace& workspace, double* values, Index count);
/// For each of `count` flags there.
[[nodiscard]] std::vector<bool> set_on_any_rank(const Workspace& workspace, const int* flags, Index count);

}  // namespace voltgrid::grid
