#include <cmath>
#include <limits>
#include <memory>
#include <set>
#include <stdexcept>

#include "cases.hpp"
#include "grid/ghosts.hpp"
#include "harness.hpp"
#include "kernels_bytes.hpp"
#include "physics/check.hpp"
#include "physics/experiment.hpp"
#include "solver/cg_kernels.hpp"
#include "solver/cycle_kernels.hpp"
#include "solver/multigrid.hpp"
#include "solver/sweep_kernels.hpp"

namespace voltgrid::bench {
namespace {

using grid::Cell;
using grid::Index;
using grid::Layout;

/// A fence costs a GPU more than a small kernel does, so each timing spans several launches.
constexpr int launches = grid::on_gpu ? 20 : 2;

template <class Work>
double seconds_each(const Work& work) {
  return seconds_of([&] {
           for (int i = 0; i < launches; ++i) work();
         }) /
         launches;
}

template <class T>
void fill(const grid::Space& space, const Layout& layout, T* values, T value) {
  grid::for_each<1>(
      space, "voltgrid::bench::fill", layout, KOKKOS_LAMBDA(const Cell& cell) { values[cell.at] = value; });
}

/// The sum of the magnitudes, which is not a number if any of them is not.
template <class T>
double size_of(const grid::Space& space, const Layout& layout, const T* values) {
  using Part = grid::Terms<1>;
  return grid::reduce<1, Part>(
      space, "voltgrid::bench::size_of", layout, KOKKOS_LAMBDA(const Cell& cell) {
        return Part{{{{Kokkos::abs(static_cast<double>(values[cell.at]))}}}};
      })[0];
}

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

/// a = b + 3 c
struct Triad {
  static constexpr const char* label = "voltgrid::bench::triad";
  static constexpr int width = grid::lanes<double>;
  Layout layout;
  double *a, *b, *c;

  Triad(grid::Workspace& workspace, const Layout& box)
      : layout(box),
        a(workspace.take<double>(box.size())),
        b(workspace.take<double>(box.size())),
        c(workspace.take<double>(box.size())) {}

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Cell& cell) const {
    store(a + cell.at, grid::stream<width>(b + cell.at) + 3 * grid::stream<width>(c + cell.at));
  }

  void validate(const grid::Space& space) const {
    fill(space, layout, b, 1.0);
    fill(space, layout, c, 2.0);
    grid::launch(space, *this);
    require(size_of(space, layout, a) == 7.0 * static_cast<double>(layout.count()),
            "the triad's result is wrong");
  }
};

/// The device's best triad on arrays far larger than its caches, in bytes a second.
double triad_rate() {
  static const double rate = [] {
    grid::Workspace workspace;
    const Triad triad(workspace, Layout(2, {8192, grid::on_gpu ? 8192 : 4096, 1}));
    triad.validate(workspace.space);
    double best = std::numeric_limits<double>::infinity();
    for (int i = 0; i < 5; ++i)
      best = std::min(best, seconds_each([&] { grid::launch(workspace.space, triad); }));
    return bytes::triad * static_cast<double>(triad.layout.count()) / best;
  }();
  return rate;
}

template <class Work>
void time_kernel(benchmark::State& state, const Layout& layout, double bytes_per_cell, const Work& work) {
  const double triad = triad_rate(), bytes = bytes_per_cell * static_cast<double>(layout.count());
  seconds_each(work);
  double seconds = 0;
  for ([[maybe_unused]] auto _ : state) {
    const double each = seconds_each(work);
    state.SetIterationTime(each);
    seconds += each;
  }
  const double per_second = static_cast<double>(state.iterations()) / seconds;
  count_cells(state, layout.count());
  state.counters["iterations_per_second"] = per_second;
  state.counters["bytes_per_second"] = bytes * per_second;
  state.counters["share_of_triad"] = bytes * per_second / triad;
}

Layout layout_of(const Cells& cells) {
  const Domain domain = domain_of(cells);
  return {domain.dimensions, domain.cells};
}

/// A solved problem and a second hierarchy for it. That the solve has converged shows that the kernels are
/// right; each benchmark then shows that its own launch writes every cell.
template <int D>
struct Bench {
  using Star = solver::Star<D>;
  using Box = solver::Box<D>;

  explicit Bench(const Problem& problem)
      : experiment(problem, {}),
        space(experiment.workspace.space),
        system(experiment.model.system),
        layout(system.layout()),
        multigrid(experiment.workspace, system, {}),
        fine(multigrid.levels().front()),
        coarse(multigrid.levels().at(1)),
        equations(system, nullptr),
        x(experiment.solution()),
        spare(experiment.workspace.take<double>(layout.size())) {
    require(experiment.solve(experiment.given, {}, SolverOptions::default_tolerance).converged,
            "not converged");
    multigrid.set_up(system);
    for (float* values : {fine.rhs, fine.work[0], fine.work[1]}) fill(space, layout, values, 1.0F);
    fill(space, coarse.layout, coarse.work[0], 1.0F);
  }

  /// `work` writes `out` anew or, if it `updates`, changes it.
  template <class T, class Work>
  void time(benchmark::State& state, double bytes_per_cell, const Layout& of_out, T* out, bool updates,
            const Work& work) {
    if (!updates) fill(space, of_out, out, std::numeric_limits<T>::quiet_NaN());
    const double before = size_of(space, of_out, out);
    work();
    const double after = size_of(space, of_out, out);
    require(std::isfinite(after) && after != before, "the kernel did not write its result");
    time_kernel(state, layout, bytes_per_cell, work);
  }

  template <class T, class Kernel>
  void time_launch(benchmark::State& state, double bytes_per_cell, T* out, bool updates,
                   const Kernel& kernel) {
    time(state, bytes_per_cell, layout, out, updates, [&] { grid::launch(space, kernel); });
  }

  void relax(benchmark::State& state, double bytes_per_cell, const float* u, bool unscaled) {
    time_launch(state, bytes_per_cell, fine.work[1], false,
                solver::Relax<Star, float>{layout, fine.template table<Star>(), u, fine.rhs, fine.work[1], 1,
                                           1, 1, unscaled});
  }

  void run(benchmark::State& state, const std::string& name) {
    const double share = static_cast<double>(coarse.layout.count()) / static_cast<double>(layout.count());
    if (name == "sweep/jacobi") {
      double *from = x, *to = spare;
      time(state, bytes::jacobi, layout, spare, false, [&] {
        grid::launch(space, solver::JacobiSweep<D>{layout, equations, from, to},
                     grid::alternating(from == x ? 0 : 1));
        std::swap(from, to);
      });
    } else if (name == "sweep/gauss_seidel") {  // SOR is the same kernel.
      const int colours = solver::colours_of(layout);
      time(state, bytes::gauss_seidel / 2 * colours, layout, spare, true, [&] {
        for (int colour = 0; colour < colours; ++colour)
          grid::launch(space,
                       solver::ColourSweep<D>{layout, {layout, equations, spare, spare}, 1, colour, colours},
                       grid::alternating(colour));
      });
    } else if (name == "kernel/presmooth") {
      relax(state, bytes::presmooth, fine.rhs, false);
    } else if (name == "kernel/smooth") {
      relax(state, bytes::smooth, fine.work[0], false);
    } else if (name == "kernel/residual") {
      relax(state, bytes::residual, fine.work[0], true);
    } else if (name == "kernel/restrict") {
      time(state, bytes::restrict(share), coarse.layout, coarse.rhs, false, [&] {
        grid::launch(
            space, solver::Restrict<D, float>{coarse.layout, coarse.from_finer, coarse.template weights<D>(),
                                              coarse.template table<Box>(), fine.work[0], coarse.rhs});
      });
    } else if (name == "kernel/prolong") {
      time_launch(state, bytes::prolong(share), fine.work[0], true,
                  solver::Prolong<D, float>{coarse.layout, coarse.from_finer, coarse.template weights<D>(),
                                            coarse.work[0], fine.work[0]});
    } else if (name == "kernel/products") {
      const solver::Products<D, float, false> kernel{
          equations, fine.template table<Star>(), fine.work[0], fine.work[1], fine.rhs, 0};
      require(solver::total_of(space, kernel)[2] > 0, "the kernel did not add anything up");
      time_kernel(state, layout, bytes::products, [&] { solver::total_of(space, kernel); });
    } else if (name == "kernel/advance") {
      time_launch(state, bytes::advance, spare, true,
                  solver::Advance<float>{layout, fine.work[0], fine.work[1], fine.work[1], spare, 0.5F, 1});
    } else if (name == "kernel/true_residual") {
      time(state, bytes::true_residual, layout, fine.rhs, false, [&] {
        solver::total_of(
            space, solver::TrueResidual<D, float>{equations, fine.template table<Star>(), x, fine.rhs, 1});
      });
    } else {
      double total = 0;
      const auto& levels = multigrid.levels();
      const auto cells = [&](std::size_t i) { return static_cast<double>(levels[i].layout.count()); };
      for (std::size_t i = 0; i + 1 < levels.size(); ++i)
        total += bytes::cycle(cells(i + 1) / cells(i)) * cells(i) / cells(0);
      time(state, total, layout, multigrid.cycle(false), false, [&] { multigrid.cycle(false); });
    }
  }

  physics::Experiment experiment;
  grid::Space space;
  const solver::System& system;
  Layout layout;
  solver::Multigrid<D, float> multigrid;
  const solver::Level<float>&fine, &coarse;
  solver::Equations<D> equations;
  double *x, *spare;
};

}  // namespace

void register_kernels(const Cases& cases) {
  // Google Benchmark would ask for enough iterations to fill its time, not knowing of the launches in each.
  const Timing timing{benchmark::kMicrosecond, 10};
  std::set<Cells> sizes;
  for (const Case& input : cases) {
    if (!sizes.insert(input.cells).second) continue;
    add(
        "triad/" + size_name(input.cells),
        [cells = input.cells](benchmark::State& state) {
          grid::Workspace workspace;
          const Triad triad(workspace, layout_of(cells));
          triad.validate(workspace.space);
          time_kernel(state, triad.layout, bytes::triad, [&] { grid::launch(workspace.space, triad); });
        },
        timing);
  }
  for (const std::string name : {"sweep/jacobi", "sweep/gauss_seidel", "kernel/presmooth", "kernel/smooth",
                                 "kernel/residual", "kernel/restrict", "kernel/prolong", "kernel/products",
                                 "kernel/advance", "kernel/true_residual", "cycle"})
    for (const Case& input : cases)
      add(
          name + '/' + input.name,
          [=](benchmark::State& state) {
            physics::check(input.problem());
            if (input.cells.size() == 2)
              Bench<2>(input.problem()).run(state, name);
            else
              Bench<3>(input.problem()).run(state, name);
          },
          timing);
}

}  // namespace voltgrid::bench
