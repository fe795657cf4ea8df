#pragma once

#include <array>
#include <cstdint>
#include <memory>

namespace voltgrid {

/// The processes that solve one problem together; by default, this one alone.
class Ranks {
 public:
  Ranks() = default;
  /// Those of an MPI communicator, given as MPI_Comm_c2f(communicator). All of them must make this call,
  /// which duplicates it. In a build without MPI it is an InputError.
  explicit Ranks(int communicator);

  /// This process's number, from 0.
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  /// The duplicate, for MPI_Comm_f2c(). Only if size() > 1.
  [[nodiscard]] int communicator() const { return *communicator_; }

 private:
  int rank_ = 0, size_ = 1;
  std::shared_ptr<const int> communicator_;
};

/// A box of a grid's cells.
struct Block {
  std::array<int, 3> first{0, 0, 0};
  std::array<int, 3> cells{1, 1, 1};

  [[nodiscard]] std::int64_t cell_count() const { return std::int64_t{cells[0]} * cells[1] * cells[2]; }
};

/// This rank's part of a grid. It spans all of x. Of a grid that is too thin to give every rank two rows
/// along y or z, each has the whole.
[[nodiscard]] Block block_of(const std::array<int, 3>& cells, const Ranks& ranks);

}  // namespace voltgrid
