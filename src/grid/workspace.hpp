#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "grid/space.hpp"
#include "voltgrid/ranks.hpp"

namespace voltgrid::grid {

/// An array in a Workspace that is taken again only when it must grow.
template <class T>
struct Buffer {
  T* data = nullptr;
  Index capacity = 0;
};

/// An execution space instance, and the device memory of everything that runs on it. Memory is taken in
/// large blocks and freed together. A failed allocation is a std::runtime_error that gives the need.
class Workspace {
 public:
  explicit Workspace(Space instance = {}, Ranks partners = {})
      : space(std::move(instance)), ranks(std::move(partners)) {}

  /// Filled with zeros, and aligned for any pack.
  template <class T>
  T* take(Index count) {
    return static_cast<T*>(take_bytes(count * sizeof(T)));
  }

  template <class T>
  T* reserve(Buffer<T>& buffer, Index count) {
    if (buffer.capacity < count) buffer = {take<T>(count), count};
    return buffer.data;
  }

  template <class T>
  T* upload(const std::vector<T>& values, Buffer<T>& buffer) {
    T* data = reserve(buffer, std::ssize(values));
    copy_in(data, values.data(), values.size() * sizeof(T));
    return data;
  }

  template <class T>
  T* upload(const std::vector<T>& values) {
    Buffer<T> buffer;
    return upload(values, buffer);
  }

  template <class T>
  std::vector<T> download(const T* data, Index count) const {
    std::vector<T> values(count);
    copy_out(values.data(), data, count * sizeof(T));
    return values;
  }

  /// `values` where a kernel can read them, until the scratch memory is next used.
  template <class T>
  const T* stage(std::span<const T> values) {
    if (!on_gpu) return values.data();
    T* data = scratch<T>(std::ssize(values));
    copy_in(data, values.data(), values.size_bytes());
    return data;
  }

  /// Has the kernels of fill(T*) produce `values`.
  template <class T, class Fill>
  void fetch(std::span<T> values, const Fill& fill) {
    T* data = on_gpu ? scratch<T>(std::ssize(values)) : values.data();
    fill(data);
    if (on_gpu) copy_out(values.data(), data, values.size_bytes());
    wait();
  }

  /// Every call returns the same memory, with anything in it.
  template <class T>
  T* scratch(Index count) {
    return reinterpret_cast<T*>(reserve(scratch_, count * static_cast<Index>(sizeof(T))));
  }

  void clear(void* data, std::size_t bytes) const;
  void copy(void* to, const void* from, std::size_t bytes) const;
  /// These two return when the host's memory is free for other use.
  void copy_in(void* device, const void* host, std::size_t bytes) const;
  void copy_out(void* host, const void* device, std::size_t bytes) const;
  void wait() const { space.fence("voltgrid::grid::wait"); }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  Space space;
  Ranks ranks;  ///< Those that hold a block of its grid each.

 private:
  void* take_bytes(std::size_t bytes);
  std::byte* allocate(std::size_t bytes);

  std::vector<Kokkos::View<std::byte*, Space::memory_space>> blocks_;
  std::span<std::byte> spare_;
  Buffer<std::byte> scratch_;
  std::size_t bytes_ = 0;
};

}  // namespace voltgrid::grid
