#pragma once

#include <vector>

#include "physics/surfaces.hpp"

namespace voltgrid::physics {

/// Conductors whose charge is given. Each one's voltage is eliminated exactly, as (Q + sum g x) / sum g over
/// its links. Multigrid cannot hold such a term, so it sees their bodies as very good dielectrics instead.
class Floating final : public solver::Elimination {
 public:
  Floating(Model& model, const Surfaces& surfaces, const Problem& problem);

  /// How much the bodies add to the contrast.
  [[nodiscard]] double contrast() const;
  /// Whether any electrode floats.
  [[nodiscard]] bool has_bodies() const { return !electrodes_.empty(); }
  /// Whether any conductor does, infinity included.
  [[nodiscard]] bool exists() const { return has_bodies() || infinity_floats_; }
  [[nodiscard]] bool floats(int conductor) const;

  /// Between Model::paint() and Model::assemble().
  void mark_bridges() const;
  /// After Surfaces::collect(): puts the floating conductors into the model's system. Without `electrodes`,
  /// those count as fixed.
  void attach(bool electrodes);
  /// By conductor, in the units of b.
  void set_charges(const std::vector<double>& charges);

  void follow(const double* x) override;
  void follow_step(const float* step) override;
  void follow_step(const double* step) override;

 private:
  template <class T>
  void follow_values(const T* x, bool with_sources);

  Model& model_;
  const Surfaces& surfaces_;
  std::vector<int> electrodes_, attached_;
  bool infinity_floats_;
  double boost_ = 0;
  const std::uint8_t* has_body_ = nullptr;  ///< By conductor.
  grid::Buffer<int> conductors_;
  grid::Buffer<double> conductances_, charges_, sums_, step_voltages_, stand_in_;
};

}  // namespace voltgrid::physics
