#include "grid/workspace.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "grid/device.hpp"
#include "grid/host_memory.hpp"
#include "grid/launch.hpp"

namespace voltgrid::grid {
namespace {

constexpr std::size_t alignment = 256;

template <class Memory, class Byte>
auto view_of(Byte* data, std::size_t bytes) {
  using Char = std::conditional_t<std::is_const_v<Byte>, const char, char>;
  return Kokkos::View<Char*, Memory, Kokkos::MemoryUnmanaged>(static_cast<Char*>(data), bytes);
}

}  // namespace

std::byte* Workspace::allocate(std::size_t bytes) {
  // Arrays that start at the same place in their pages would evict each other from the cache.
  const std::size_t stagger = blocks_.size() % 16 * 5 * alignment, size = bytes + stagger + alignment;
  if (size > (std::size_t{32} << 20))
    require_memory("this problem", bytes_ + size, bytes_ + free_device_memory(),
                   on_gpu ? "the GPU" : "this machine");
  std::byte* data =
      blocks_
          .emplace_back(Kokkos::view_alloc(space, Kokkos::WithoutInitializing, "voltgrid::grid::block"), size)
          .data();
  bytes_ += size;
  if (!on_gpu) prefer_huge_pages(data, size);
  clear(data, size);
  return data + stagger + (alignment - reinterpret_cast<std::uintptr_t>(data) % alignment);
}

void* Workspace::take_bytes(std::size_t bytes) {
  bytes = (bytes + alignment - 1) / alignment * alignment;
  if (bytes > spare_.size()) {
    const std::size_t block = std::clamp<std::size_t>(bytes_ / 32 / alignment * alignment, 1 << 19, 1 << 24);
    if (bytes > block / 2) return allocate(bytes);
    spare_ = {allocate(block), block};
  }
  void* data = spare_.data();
  spare_ = spare_.subspan(bytes);
  return data;
}

void Workspace::clear(void* data, std::size_t bytes) const {
  if constexpr (on_gpu) {
    Kokkos::deep_copy(space, view_of<Space::memory_space>(data, bytes), char{0});
  } else {
    // In parallel, since the first touch of a page decides which memory controller holds it.
    constexpr std::size_t piece = 1 << 16;
    Kokkos::parallel_for("voltgrid::grid::clear",
                         Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(host_of(space), 0,
                                                                                (bytes + piece - 1) / piece),
                         [=](std::size_t i) {
                           std::memset(static_cast<char*>(data) + i * piece, 0,
                                       std::min(piece, bytes - i * piece));
                         });
  }
}

void Workspace::copy(void* to, const void* from, std::size_t bytes) const {
  Kokkos::deep_copy(space, view_of<Space::memory_space>(to, bytes),
                    view_of<Space::memory_space>(from, bytes));
}

void Workspace::copy_in(void* device, const void* host, std::size_t bytes) const {
  if (bytes == 0) return;
  Kokkos::deep_copy(space, view_of<Space::memory_space>(device, bytes),
                    view_of<Kokkos::HostSpace>(host, bytes));
  wait();
}

void Workspace::copy_out(void* host, const void* device, std::size_t bytes) const {
  if (bytes == 0) return;
  Kokkos::deep_copy(space, view_of<Kokkos::HostSpace>(host, bytes),
                    view_of<Space::memory_space>(device, bytes));
  wait();
}

}  // namespace voltgrid::grid
