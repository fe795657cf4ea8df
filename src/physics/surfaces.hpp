#pragma once

#include <vector>

#include "physics/model.hpp"

namespace voltgrid::physics {

/// Every conductor's surface: the links that end on it, and the other conductors that it meets.
class Surfaces {
 public:
  struct Touch {
    Index at;  ///< Of the cell that the link starts from.
    double g;
  };

  /// Two conductors that meet, or come nearer than the grid resolves, beside a cell that is not metal.
  struct Meeting {
    Region first, second;
    Point place;
  };

  explicit Surfaces(const Model& model) : model_(model) {}

  /// After Model::assemble().
  void collect();

  /// For each of `count` conductors, listed on the device: sums[i] = the sum of g (base - x) over its links,
  /// where base is its entry of `bases`, or zero without them.
  template <class T>
  void sum_flux(const int* conductors, int count, const double* bases, const T* x, double* sums) const;

  /// By conductor, for the model's voltages; in the units of b.
  [[nodiscard]] std::vector<double> charges(const double* x);

  [[nodiscard]] const std::vector<Meeting>& meetings() const { return meetings_; }
  /// The sum of g over its links.
  [[nodiscard]] double conductance(int conductor) const { return conductances_[conductor]; }

 private:
  const Model& model_;
  grid::Buffer<Touch> touches_;  ///< By conductor, then by cell.
  grid::Buffer<int> starts_, run_starts_;
  std::vector<double> conductances_;
  std::vector<Meeting> meetings_;
};

}  // namespace voltgrid::physics
