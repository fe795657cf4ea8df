#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "io/picture/large_vector.hpp"

namespace voltgrid::io {

/// Union-find in which the smallest member stands for its set.
class Sets {
 public:
  static constexpr auto none = std::numeric_limits<std::uint32_t>::max();

  explicit Sets(std::size_t size) : parent_(large_vector<std::uint32_t>(size)) {
    if (size >= none) throw std::length_error("the picture has too many edges to number its blobs");
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  std::uint32_t find(std::size_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return static_cast<std::uint32_t>(member);
  }

  void join(std::size_t first, std::size_t second) {
    const std::uint32_t a = find(first), b = find(second);
    parent_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<std::uint32_t> parent_;
};

}  // namespace voltgrid::io
