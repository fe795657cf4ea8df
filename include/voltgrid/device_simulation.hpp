#pragma once

#include <Kokkos_Core.hpp>

#include "voltgrid/simulation.hpp"

namespace voltgrid {

/// A Simulation for a program that keeps its own data on the device, such as a particle-in-cell code. Its
/// kernels run on the given instance, after whatever is queued there, and nothing passes through the host but
/// a few numbers. Arrays have one entry for each cell of Problem::block(), x fastest.
class DeviceSimulation : public Simulation {
 public:
  using Space = Kokkos::DefaultExecutionSpace;
  template <class T>
  using Array = Kokkos::View<T*, Space::memory_space, Kokkos::MemoryUnmanaged>;

  DeviceSimulation(const Space& space, const Problem& problem, const SolverOptions& options = {});

  /// In C/m³, in place of all earlier space charge. Metal cells are ignored. A density that is not finite is
  /// an InputError, and leaves no space charge.
  void set_charge_density(const Array<const double>& density);

  void copy_potential_to(const Array<double>& potential);
  /// One component for each dimension, side by side for each cell.
  void copy_field_to(const Array<double>& field);
};

}  // namespace voltgrid
