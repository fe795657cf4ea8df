#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "voltgrid/error.hpp"
#include "voltgrid/measurements.hpp"
#include "voltgrid/problem.hpp"
#include "voltgrid/solver_options.hpp"

namespace voltgrid {

/// Consecutive layers across the slowest axis: rows in 2D, planes in 3D.
struct Layers {
  int first = 0;
  int count = 0;

  /// What they cut out of a block.
  [[nodiscard]] Block of(Block block, int dimensions) const {
    block.first[dimensions - 1] = first;
    block.cells[dimensions - 1] = count;
    return block;
  }
};

/// All those of a block.
[[nodiscard]] inline Layers layers_of(const Block& block, int dimensions) {
  return {block.first[dimensions - 1], block.cells[dimensions - 1]};
}

/// One problem on the default Kokkos device: set up once, solve as often as the voltages change.
/// Kokkos must be initialised for as long as it lives. Every call returns with the device's work done.
/// If the problem has several ranks, all of them make the same calls and get the same answers, except that
/// each reads the arrays of its own block, whenever it likes.
class Simulation {
 public:
  /// Checks the problem, copies it to the device and sets the solver up.
  explicit Simulation(const Problem& problem, const SolverOptions& options = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  /// The least device memory that a grid of this size needs on this rank. Intricate geometry needs more.
  [[nodiscard]] static std::size_t memory_floor(const Domain& domain, const SolverOptions& options = {},
                                                const Ranks& ranks = {});

  /// Does again all the work from labels on the device to a solver that is ready, in the same memory.
  void set_up();
  [[nodiscard]] double setup_seconds() const;
  /// All the device memory that this simulation holds on this rank.
  [[nodiscard]] std::size_t memory_bytes() const;

  /// For the solves that follow: the voltage of an electrode, or the charge of one that floats.
  void set_electrode(std::size_t index, double voltage_or_charge);

  Convergence solve(const Progress& progress = {});
  /// Starts from the latest potential, which saves iterations if little has changed. It converges to the same
  /// tolerance as solve(), but not to the same bits.
  Convergence solve_from_latest(const Progress& progress = {});

  /// Solves once for each of these electrodes and once for everything else, and keeps the potentials.
  /// While only these electrodes change, solve() then superposes them and checks the result. Does
  /// nothing, and returns false, if they do not fit in memory or do not converge.
  bool keep_responses(std::span<const std::size_t> electrodes, const Progress& progress = {});

  /// Solves with one electrode at 1 V, every other conductor (floating ones too) at 0 V and no space charge.
  Convergence solve_unit(std::size_t electrode, const Progress& progress = {});

  /// Runs solve_unit() for every electrode. `solved` is called after each, while its potential can be read;
  /// it should throw if that solve did not converge. Conductors that meet are an InputError, before any
  /// solve.
  Capacitance capacitance(const std::function<void(std::size_t, const Convergence&)>& solved,
                          const Progress& progress = {});

  // The rest describes the latest solve.

  [[nodiscard]] Measurements measure();
  /// Interpolates between cell centres. A point outside the domain is an InputError.
  [[nodiscard]] std::vector<Sample> probe(std::span<const Point> points);

  /// Metal cells hold their electrode's voltage.
  void read_potential(Layers layers, std::span<double> potential);
  /// One component for each dimension, side by side for each cell.
  void read_field(Layers layers, std::span<double> field);
  /// What fills the centre of each cell.
  void read_regions(Layers layers, std::span<Region> regions);

 private:
  friend class DeviceSimulation;
  struct State;
  explicit Simulation(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace voltgrid
