#pragma once

#include "physics/model.hpp"

namespace voltgrid::physics {

/// The charge in each cell that is not metal, as a term of b.
class SpaceCharge {
 public:
  /// The model's labels must be painted.
  SpaceCharge(const Model& model, const Problem& problem);

  /// By one density for each cell, in the device's memory and without padding.
  void replace(const double* densities);

  /// Null if there is no charge.
  [[nodiscard]] const double* sources() const { return sources_; }

  /// For a system with no fixed potential, given the sum of the conductors' charges and of their magnitudes:
  /// throws an InputError if the whole is not neutral, and takes up what rounding has left.
  void neutralise(double on_conductors, double magnitude_on_conductors);

 private:
  void adopt(const grid::Terms<3>& total, bool has_shapes);

  const Model& model_;
  grid::Buffer<double> memory_;
  double* sources_ = nullptr;
  double sum_ = 0, magnitude_ = 0, cells_ = 0;
  double imbalance_allowed_ = 1e-12;
};

}  // namespace voltgrid::physics
