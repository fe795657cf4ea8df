#include "grid/catalog.hpp"

namespace voltgrid::grid {
namespace {

void number_runs(const Space& space, const Catalog& catalog) {
  for_each_index(
      space, "voltgrid::grid::number_runs", catalog.count, KOKKOS_LAMBDA(Index run) {
        catalog.slots[catalog.layout.pack(run, run_length).at / run_length] = static_cast<int>(run) + 1;
        catalog.examples[run] = run;
      });
}

}  // namespace

Catalog::Catalog(Workspace& workspace, const Layout& box)
    : layout(box),
      slots(workspace.take<int>(box.size() / run_length + runs_ahead)),
      examples(workspace.take<std::uint32_t>(box.runs())),
      count(static_cast<int>(box.runs())) {
  if (!is_shared()) number_runs(workspace.space, *this);
}

void detail::follow_claims(const Space& space, const Catalog& catalog) {
  int* slots = catalog.slots;
  for_each_index(
      space, "voltgrid::grid::follow_claims", catalog.layout.size() / run_length, KOKKOS_LAMBDA(Index i) {
        if (slots[i] < 0) slots[i] = slots[-slots[i]];
      });
}

}  // namespace voltgrid::grid
