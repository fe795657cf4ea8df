#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grid/catalog.hpp"
#include "physics/medium.hpp"
#include "solver/system.hpp"

namespace voltgrid::physics {

/// Kernels that treat cells one at a time still take a whole run in each call on a processor.
inline constexpr int cells_per_call = grid::on_gpu ? 1 : grid::run_length;

/// The links that end on conductors, for each cell of each slot. Sources, charges and fields all come from
/// it.
struct CutLinks {
  const int* slots = nullptr;
  const int* starts = nullptr;
  const Link* links = nullptr;

  struct Range {
    const Link *first, *last;
    KOKKOS_FORCEINLINE_FUNCTION const Link* begin() const { return first; }
    KOKKOS_FORCEINLINE_FUNCTION const Link* end() const { return last; }
  };

  KOKKOS_FORCEINLINE_FUNCTION static Index index(int slot, Index at) {
    return Index{slot} * grid::run_length + at % grid::run_length;
  }
  /// Of `cells` consecutive cells in a run.
  KOKKOS_FORCEINLINE_FUNCTION Range of(Index at, int cells = 1) const {
    const int* start = starts + index(slots[at / grid::run_length], at);
    return {links + start[0], links + start[cells]};
  }
  /// 0 if the link across that face is not cut.
  KOKKOS_FORCEINLINE_FUNCTION Region conductor(Index at, int face) const {
    for (const Link& link : of(at))
      if (link.face == face) return link.conductor;
    return 0;
  }
};

/// A problem on the device, as a linear system.
class Model {
 public:
  /// The problem must have passed check().
  Model(grid::Workspace& memory, const Problem& problem);

  /// From the picture and the shapes to the labels.
  void paint();
  /// After the labels of this rank's cells have changed.
  void fetch_labels();
  /// From the labels to the system's exact table and the cut links.
  void assemble();
  /// After `medium` has changed.
  void upload_medium();
  /// Sets b for these voltages, by conductor.
  void apply(const double* of_conductors) const;

  [[nodiscard]] const grid::Layout& layout() const { return medium.mesh.layout; }
  [[nodiscard]] int conductors() const { return medium.infinity() + 1; }  ///< With number 0, which is none.

  grid::Workspace& workspace;
  Medium medium;
  const Medium* device_medium = nullptr;  ///< A copy that kernels can point to.
  solver::System system;
  CutLinks cut;
  double* voltages = nullptr;      ///< By conductor.
  std::vector<std::string> names;  ///< By conductor.

 private:
  /// A floating conductor's body depends on the links of the next cell, so labels need a deeper halo.
  std::optional<grid::Halo> halo_, label_halo_;
  grid::Buffer<Medium> medium_copy_;
  grid::Buffer<double> pool_;
  grid::Buffer<int> link_starts_;
  grid::Buffer<Link> links_;
};

/// Centres the far field of open sides on the metal and the `sources`, if any. Before assemble().
void place_far_field(Model& model, const double* sources);

/// After assemble(): throws an InputError for a shape that has left no trace on the grid.
void check_shapes_are_felt(const Model& model, const Problem& problem);

}  // namespace voltgrid::physics
