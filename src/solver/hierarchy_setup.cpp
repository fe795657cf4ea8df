#include <algorithm>
#include <limits>
#include <numbers>

#include "solver/hierarchy.hpp"
#include "solver/setup_kernels.hpp"

namespace voltgrid::solver {
namespace {

/// Every rank does a level of up to this size whole. It is an estimate of where exchanging ghosts costs more.
constexpr Index most_cells_gathered = 8192;

/// Point smoothing fails on flat cells, so only their short axes are halved until they are near square.
Coarsening choose_coarsening(const Layout& fine, const std::array<double, 3>& spacing) {
  double shortest = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < 3; ++axis)
    if (fine.cells[axis] > 1) shortest = std::min(shortest, spacing[axis]);
  Coarsening step{fine};
  for (int axis = 0; axis < 3; ++axis)
    step.halved[axis] = fine.cells[axis] > 1 && spacing[axis] <= std::numbers::sqrt2 * shortest;
  return step;
}

/// Gives a level that is laid out whole its share of a finer one that the ranks divide.
template <class Real>
void divide(grid::Workspace& workspace, Level<Real>& level) {
  grid::Division division = level.from_finer.fine.halo->division;
  for (int axis = 0; axis < 3; ++axis)
    if (level.from_finer.halved[axis]) division.halve(axis);
  const Block block = division.block(workspace.ranks.rank());
  Layout& layout = level.layout;
  const bool gathered = layout.count() <= most_cells_gathered || !division.is_thick_enough();
  if (!gathered)
    layout = Layout(layout.dimensions, std::to_array(layout.cells), std::to_array(layout.periodic), block);
  level.halo =
      std::make_unique<grid::Halo>(workspace, layout, division, gathered ? grid::Halo::everything : 1);
  level.derived = layout.within(block);
  level.derived.halo = level.halo.get();
  if (!gathered) layout = level.derived;
}

template <class S, class Real>
void coarsen(grid::Workspace& workspace, const Level<Real>& fine, Level<Real>& coarse,
             grid::Buffer<grid::Beside>& beside) {
  constexpr int dimensions = S::dimensions;
  using B = Box<dimensions>;
  const Coarsening& step = coarse.from_finer;
  const auto fine_table = fine.template table<S>();

  const auto classify_by = [&](grid::Catalog& catalog, const Coarsening& reach, const auto& table) {
    if (catalog.is_shared())
      classify(workspace, catalog,
               SlotsAround<dimensions>{coarse.layout, reach, table.slots,
                                       find_beside(workspace, reach.fine, table, beside)});
  };

  classify_by(coarse.weight_slots, step, fine_table);
  const auto weights = grid::tabulate<B::points>(
      workspace, "voltgrid::solver::interpolate", coarse.weight_slots, coarse.weight_pool,
      [&](const auto& table) { return Interpolate<S, Real>{step, fine_table, table}; });

  classify_by(coarse.operator_slots, Coarsening{coarse.layout}, weights);
  grid::tabulate<B::points + 2>(
      workspace, "voltgrid::solver::galerkin", coarse.operator_slots, coarse.operator_pool,
      [&](const auto& table) { return Galerkin<S, Real>{coarse.layout, step, fine_table, weights, table}; });
}

}  // namespace

template <int D, class Real>
Hierarchy<D, Real>::Hierarchy(grid::Workspace& workspace, const Layout& finest, std::array<double, 3> spacing)
    : inverse(workspace.take<Inverse<Real>>(1)) {
  levels.emplace_back().layout = finest;
  while (levels.size() == 1 || levels.back().layout.count() > Inverse<Real>::most_cells) {
    const Coarsening step = choose_coarsening(levels.back().layout, spacing);
    std::array<int, 3> cells{};
    for (int axis = 0; axis < 3; ++axis) {
      cells[axis] = step.halved[axis] ? (step.fine.cells[axis] + 1) / 2 : step.fine.cells[axis];
      if (step.halved[axis]) spacing[axis] *= 2;
    }
    Level<Real>& level = levels.emplace_back();
    level.derived = level.layout = Layout(D, cells, std::to_array(finest.periodic));
    level.from_finer = step;
    if (step.fine.halo != nullptr) divide(workspace, level);
    level.operator_slots = grid::Catalog(workspace, level.derived);
    level.weight_slots = grid::Catalog(workspace, level.derived);
  }
  for (Level<Real>& level : levels)
    for (Real** field : {&level.rhs, &level.work[0], &level.work[1]})
      *field = workspace.take<Real>(level.layout.size());
}

template <int D, class Real>
void Hierarchy<D, Real>::set_up(grid::Workspace& workspace, const System& system) {
  Level<Real>& finest = levels.front();
  finest.operator_slots = system.catalog;
  double* exact = system.stand_in != nullptr ? system.stand_in : system.exact;
  grid::tabulate<Star<D>::points + 2>(
      workspace, "voltgrid::solver::round_operator", system.catalog, finest.operator_pool,
      [&](const auto& table) { return RoundOperator<D, Real>{{system.catalog.slots, exact}, table}; });
  coarsen<Star<D>>(workspace, finest, levels[1], beside);
  for (std::size_t i = 2; i < levels.size(); ++i)
    coarsen<Box<D>>(workspace, levels[i - 1], levels[i], beside);

  using Bottom = Invert<D, Real>;
  Kokkos::parallel_for(
      "voltgrid::solver::invert_bottom",
      grid::one_team(workspace.space).set_scratch_size(0, Kokkos::PerTeam(Bottom::scratch_bytes)),
      Bottom{levels.back().layout, levels.back().template table<Box<D>>(), system.singular, inverse});
}

template struct Hierarchy<2, float>;
template struct Hierarchy<3, float>;
template struct Hierarchy<2, double>;
template struct Hierarchy<3, double>;

}  // namespace voltgrid::solver
