#pragma once

#include <cstddef>
#include <vector>

#include "grid/host_memory.hpp"

namespace voltgrid::io {

/// Makes room for `size` elements, on huge pages, or throws with the need and what is free.
template <class T>
void reserve_large(std::vector<T>& vector, std::size_t size) {
  constexpr std::size_t worth_asking = 16 << 20;
  if (size * sizeof(T) > worth_asking)
    grid::require_memory("the geometry", size * sizeof(T), grid::free_host_memory(), "the host");
  vector.reserve(size);
  grid::prefer_huge_pages(vector.data(), size * sizeof(T));
}

template <class T>
[[nodiscard]] std::vector<T> large_vector(std::size_t size) {
  std::vector<T> zeros;
  reserve_large(zeros, size);
  zeros.resize(size);
  return zeros;
}

/// Adds zeros and returns the first. Growing row by row within reserved room keeps each row in cache, and
/// touches no memory for the rows that a damaged file only claims.
template <class T>
T* grow(std::vector<T>& vector, std::size_t count) {
  vector.resize(vector.size() + count);
  return vector.data() + vector.size() - count;
}

template <class T>
void push_large(std::vector<T>& vector, const T& value) {
  if (vector.size() == vector.capacity()) {
    std::vector<T> larger;
    reserve_large(larger, 4 * vector.size() + 1024);
    larger.assign(vector.begin(), vector.end());
    vector.swap(larger);
  }
  vector.push_back(value);
}

}  // namespace voltgrid::io
