#include "grid/halo.hpp"

#include <algorithm>
#include <utility>

#include "grid/launch.hpp"

namespace voltgrid::grid {
namespace {

/// Between the pieces of an array, at `places` times `unit` bytes, and a buffer that holds them side by side.
void copy_pieces(const Space& space, void* array, const Index* places, Index count, std::size_t unit,
                 Index length, void* buffer, bool to_buffer) {
  using Word = std::uint32_t;
  const Index unit_words = static_cast<Index>(unit / sizeof(Word)), words = unit_words * length;
  Word *scattered = static_cast<Word*>(array), *packed = static_cast<Word*>(buffer);
  const Index at_once = on_gpu ? 1 : words, calls = words / at_once;
  for_each_index(
      space, "voltgrid::grid::copy_pieces", count * calls, KOKKOS_LAMBDA(Index call) {
        Word* in_array = scattered + places[call / calls] * unit_words + call % calls;
        Word* in_buffer = packed + call * at_once;
        Word* to = to_buffer ? in_buffer : in_array;
        const Word* from = to_buffer ? in_array : in_buffer;
        for (Index i = 0; i < at_once; ++i) to[i] = from[i];
      });
}

/// The rows of a block that face the neighbour in a direction or, if `beyond`, the neighbour's that face
/// them.
Block edge_of(Block block, const std::array<int, 3>& direction, int depth, bool beyond) {
  for (int axis = 1; axis < 3; ++axis) {
    if (direction[axis] == 0) continue;
    if (direction[axis] > 0) block.first[axis] += block.cells[axis] - depth;
    if (beyond) block.first[axis] += direction[axis] * depth;
    block.cells[axis] = depth;
  }
  return block;
}

/// -1 if there is none.
int neighbour(const Division& division, const Layout& layout, int rank, const std::array<int, 3>& direction) {
  std::array<int, 3> place = division.place_of(rank);
  for (int axis = 1; axis < 3; ++axis) {
    const int parts = division.parts(axis), to = place[axis] + direction[axis];
    if ((to < 0 || to == parts) && (parts == 1 || !layout.periodic[axis])) return -1;
    place[axis] = (to + parts) % parts;
  }
  return division.rank_at(place);
}

}  // namespace

Halo::Halo(Workspace& workspace, const Layout& layout, Division cut, int depth)
    : division(std::move(cut)),
      workspace_(workspace),
      runs_in_row_(layout.packs(run_length)),
      staged_(on_gpu && !mpi_reaches_gpu_memory()) {
  const auto add = [&](Pieces& rows, int peer, int tag, const Block& block) {
    rows.peers.push_back(peer);
    rows.tags.push_back(tag);
    for (int z = block.first[2]; z < block.first[2] + block.cells[2]; ++z)
      for (int y = block.first[1]; y < block.first[1] + block.cells[1]; ++y)
        rows.places.push_back(layout.offset(0, y, z) / run_length);
    rows.starts.push_back(std::ssize(rows.places));
  };
  const int rank = ranks().rank();
  const Block own = division.block(rank);
  if (depth == everything) {
    for (int turn = 1; turn < ranks().size(); ++turn) {
      const int peer = (rank + turn) % ranks().size();
      add(rows_out_, peer, 0, own);
      add(rows_in_, peer, 0, division.block(peer));
    }
  } else {
    // On a periodic axis one rank can lie in several directions, so the tag names the sender's.
    for (int tag = 0; tag < 9; ++tag) {
      const std::array direction{0, tag % 3 - 1, tag / 3 - 1};
      const int peer = neighbour(division, layout, rank, direction);
      if (peer < 0 || peer == rank) continue;
      add(rows_out_, peer, tag, edge_of(own, direction, depth, false));
      add(rows_in_, peer, 8 - tag, edge_of(own, direction, depth, true));
    }
  }
  for (Pieces* rows : {&rows_out_, &rows_in_}) workspace.upload(rows->places, rows->places_on_device);
}

void Halo::transfer(const Pieces& out, const Pieces& in, void* array, std::size_t unit, Index length) {
  const std::size_t piece = unit * length, sent = out.places.size() * piece,
                    received = in.places.size() * piece;
  std::byte* packed = workspace_.reserve(packed_, static_cast<Index>(sent + received));
  if (staged_ && staging_.size() < sent + received)
    staging_ = decltype(staging_)(Kokkos::view_alloc(Kokkos::WithoutInitializing, "voltgrid::grid::staging"),
                                  sent + received);
  std::byte* posted = staged_ ? staging_.data() : packed;
  const auto messages = [&](const Pieces& pieces, std::byte* data) {
    std::vector<Message> list;
    list.reserve(pieces.peers.size());
    for (std::size_t i = 0; i < pieces.peers.size(); ++i)
      list.push_back({pieces.peers[i], pieces.tags[i], data + pieces.starts[i] * piece,
                      (pieces.starts[i + 1] - pieces.starts[i]) * piece});
    return list;
  };

  const Space& space = workspace_.space;
  copy_pieces(space, array, out.places_on_device.data, std::ssize(out.places), unit, length, packed, true);
  staged_ ? workspace_.copy_out(posted, packed, sent) : workspace_.wait();
  send_and_receive(ranks(), messages(out, posted), messages(in, posted + sent));
  if (staged_) workspace_.copy_in(packed + sent, posted + sent, received);
  copy_pieces(space, array, in.places_on_device.data, std::ssize(in.places), unit, length, packed + sent,
              false);
}

int Halo::fetch_slots(int* slots, int count) {
  transfer(rows_out_, rows_in_, slots, sizeof(int), runs_in_row_);
  const Index sent = std::ssize(rows_out_.places) * runs_in_row_,
              received = std::ssize(rows_in_.places) * runs_in_row_;
  int* packed = reinterpret_cast<int*>(packed_.data);
  std::vector<int> listed = workspace_.download(packed, sent + received);
  // Both ends of a message see the same slots in the same order, so they make the same list.
  int next = count + 1;
  list_entries(rows_out_, listed.data(), entries_out_, nullptr);
  list_entries(rows_in_, listed.data() + sent, entries_in_, &next);
  workspace_.copy_in(packed, listed.data() + sent, received * sizeof(int));
  copy_pieces(workspace_.space, slots, rows_in_.places_on_device.data, std::ssize(rows_in_.places),
              sizeof(int), runs_in_row_, packed, false);
  return next - count - 1;
}

void Halo::list_entries(const Pieces& rows, int* slots, Pieces& entries, int* next) {
  entries = {rows.peers, rows.tags, {0}, {}, entries.places_on_device};
  std::vector<int> number_of;
  for (std::size_t i = 0; i < rows.peers.size(); ++i) {
    const std::span message(slots + rows.starts[i] * runs_in_row_, slots + rows.starts[i + 1] * runs_in_row_);
    number_of.assign(std::ranges::max(message) + 1, 0);
    for (int& slot : message) {
      if (number_of[slot] == 0)
        entries.places.push_back(number_of[slot] = next != nullptr ? (*next)++ : slot);
      slot = number_of[slot];
    }
    entries.starts.push_back(std::ssize(entries.places));
  }
  workspace_.upload(entries.places, entries.places_on_device);
}

void add_up_on_device(const Workspace& workspace, double* values, Index count) {
  if (workspace.ranks.size() == 1) return;
  std::vector<double> sums = workspace.download(values, count);
  add_up(workspace.ranks, sums);
  workspace.copy_in(values, sums.data(), sums.size() * sizeof(double));
}

std::vector<bool> set_on_any_rank(const Workspace& workspace, const int* flags, Index count) {
  const std::vector<int> own = workspace.download(flags, count);
  std::vector<double> sums(own.begin(), own.end());
  add_up(workspace.ranks, sums);
  return {sums.begin(), sums.end()};
}

}  // namespace voltgrid::grid
