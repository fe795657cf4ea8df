// The exact operator, computed once for each distinct run of cells.
#include "physics/model.hpp"

namespace voltgrid::physics {
namespace {

using grid::run_length;

/// A run's links depend on its labels and its neighbours', and on the sides that it touches. Near a shape's
/// surface or an open side they depend on its very place, and in r-z on its radius.
template <int D>
struct LabelsAround {
  static constexpr int words = run_length / 2, rows = 2 * D - 1;

  grid::Layout layout;
  const Region* labels;
  std::uint32_t open_sides;
  bool axisymmetric;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Cell& run) const {
    grid::Key<rows + 1, words> key;
    const int end = Kokkos::min(run.x + run_length, layout.cells[0]);
    auto all = key.words[rows] =
        grid::splat<words>(labels[run.at - run.x + layout.wrap(0, run.x - 1)] |
                           std::uint32_t{labels[run.at - run.x + layout.wrap(0, end)]} << 16);
    VOLTGRID_UNROLL
    for (int row = 0; row < rows; ++row) {
      const Index at = row == 0 ? run.at : layout.across(run, row + 1).at;
      all |= key.words[row] = grid::stream<words>(reinterpret_cast<const std::uint32_t*>(labels + at));
    }
    const std::uint32_t sides = layout.sides_of(run);
    const bool unique = (bits_in_any(all) & (Medium::intricate * 0x10001U)) != 0 || (sides & open_sides) != 0;
    key.set(rows * words + 1, sides | (unique ? 64 : 0));
    key.set(rows * words + 2, unique ? run.at / run_length : axisymmetric ? run.y : 0);
    return key;
  }
};

template <int D>
struct Conductances {
  using S = solver::Star<D>;

  const Medium* medium;
  typename S::template Table<double> table;
  int* cut_counts;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int slot, Cell cell) const {
    for (int i = 0; i < cells_per_call; ++i, ++cell.x, ++cell.at) {
      double* entry = table.entry(slot, cell.at);
      const bool is_free = medium->is_free(cell);
      double leak = 0, diagonal = 0;
      int cuts = 0;
      VOLTGRID_UNROLL
      for (int face = 0; face < 2 * D; ++face) {
        const Link link = is_free ? medium->link(cell, face) : Link{};
        entry[face * run_length] = link.conductor == 0 ? link.g : 0;
        leak += link.conductor == 0 ? 0 : link.g;
        cuts += link.conductor == 0 ? 0 : 1;
        diagonal += link.g;
      }
      entry[S::leak * run_length] = leak;
      entry[S::extra * run_length] = 0;
      entry[S::inverse_diagonal * run_length] = diagonal > 0 ? 1 / diagonal : 0;
      cut_counts[CutLinks::index(slot, cell.at)] = cuts;
    }
  }
};

void list_cut_links(const Model& model, Link* links) {
  const Medium* medium = model.device_medium;
  const int* starts = model.cut.starts;
  grid::for_each_entry<cells_per_call>(
      model.workspace.space, "voltgrid::physics::list_cut_links", model.system.catalog,
      KOKKOS_LAMBDA(int slot, Cell cell) {
        for (int i = 0; i < cells_per_call; ++i, ++cell.x, ++cell.at) {
          const int* start = starts + CutLinks::index(slot, cell.at);
          for (int face = 0, next = start[0]; next < start[1] && face < 6; ++face)
            if (const Link link = medium->link(cell, face); link.conductor != 0) links[next++] = link;
        }
      });
}

void sum_sources(const Model& model, const double* voltages) {
  const CutLinks cut = model.cut;
  const int points = 2 * model.layout().dimensions + 1;
  double* b = model.system.exact + points * run_length;
  grid::for_each_index(
      model.workspace.space, "voltgrid::physics::apply_voltages",
      (Index{model.system.catalog.count} + 1) * (run_length / cells_per_call), KOKKOS_LAMBDA(Index call) {
        const Index first = call * cells_per_call;
        if (cut.starts[first] == cut.starts[first + cells_per_call]) return;
        for (Index i = first; i < first + cells_per_call; ++i) {
          double sum = 0;
          for (int k = cut.starts[i]; k < cut.starts[i + 1]; ++k)
            sum += cut.links[k].g * voltages[cut.links[k].conductor];
          b[i / run_length * (points + 2) * run_length + i % run_length] = sum;
        }
      });
}

template <int D>
void assemble_table(Model& model, grid::Buffer<double>& pool, grid::Buffer<int>& cut_counts) {
  const Medium& medium = model.medium;
  grid::Catalog& catalog = model.system.catalog;
  std::uint32_t open_sides = 0;
  for (int face = 0; face < 6; ++face) open_sides |= medium.sides[face] == Side::Kind::Open ? 1U << face : 0;
  classify(model.workspace, catalog,
           LabelsAround<D>{model.layout(), medium.labels, open_sides, medium.mesh.axisymmetric});

  const auto table = catalog.table<double, solver::Star<D>::points + 2>(model.workspace, pool);
  int* counts = model.workspace.reserve(cut_counts, CutLinks::index(catalog.count + 1, 0) + 1);
  grid::for_each_entry<cells_per_call>(model.workspace.space, "voltgrid::physics::conductances", catalog,
                                       Conductances<D>{model.device_medium, table, counts});
}

}  // namespace

void Model::assemble() {
  (layout().dimensions == 2 ? assemble_table<2> : assemble_table<3>)(*this, pool_, link_starts_);
  system.exact = pool_.data;
  const Index links = grid::counts_to_starts(workspace.space, link_starts_.data,
                                             CutLinks::index(system.catalog.count + 1, 0));
  cut = {system.catalog.slots, link_starts_.data, workspace.reserve(links_, links + 1)};
  list_cut_links(*this, links_.data);
}

void Model::apply(const double* of_conductors) const { sum_sources(*this, of_conductors); }

}  // namespace voltgrid::physics
