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

}  // namespace voltgrid::io
