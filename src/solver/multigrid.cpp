#include "solver/multigrid.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "grid/program.hpp"
#include "solver/cycle_kernels.hpp"

namespace voltgrid::solver {
namespace {

/// The smoother damps the eigenvalues of D^-1 A between this and 1.
constexpr double smoothed_from = 0.2;

/// How often the strong cycle visits a level with this share of the cells: as often as a quarter of the
/// finest level's work allows, within bounds.
double strong_visits(double share) {
  return share > 0.4 ? 1 : std::clamp(std::round(0.25 / share), 2.0, 16.0);
}

/// The weight of sweep k of a Chebyshev smoother: one over a root, with large and small ones alternating.
double sweep_weight(int k, int degree) {
  const int root = k % 2 == 0 ? k / 2 : degree - 1 - k / 2;
  return 2 / (1 + smoothed_from + (1 - smoothed_from) * std::cos(std::numbers::pi * (root + 0.5) / degree));
}

}  // namespace

/// The cycle, written down once as kernels. Each function returns the array that will hold its result.
template <int D, class Real>
struct Multigrid<D, Real>::Recording {
  Recording(Multigrid& owner, bool is_strong)
      : workspace(owner.workspace_),
        levels(owner.hierarchy_.levels),
        inverse(owner.hierarchy_.inverse),
        options(owner.options_),
        strong(is_strong),
        result(cycle(0, 1)) {}

  /// The whole cycle comes to this level `visits` times.
  Real* cycle(std::size_t i, int visits) {
    Level<Real>& level = levels[i];
    if (i + 1 == levels.size()) {
      add(SolveBottom<Real>{level.layout, inverse, level.rhs, level.work[0]}, level.layout, level.work[0]);
      highest = 1;
      return level.work[0];
    }
    Level<Real>& coarse = levels[i + 1];
    const Coarsening& step = coarse.from_finer;
    const auto weights = coarse.template weights<D>();

    Real* u = smooth_from_zero(i);
    Real* residual = relax(i, u, other(i, u), 0, 1, 1, true);
    program.add(Restrict<D, Real>{coarse.derived, step, weights, coarse.template table<Box<D>>(), residual,
                                  coarse.rhs},
                level.layout);
    add_fill_ghosts(program, coarse.layout, coarse.derived, coarse.rhs);
    const Real* correction = solve_coarse(i + 1, visits);
    add(Prolong<D, Real>{coarse.layout.within(step.under_fine_block()), step, weights, correction, u},
        level.layout, u);
    return smooth(i, u, 0);
  }

  Real* solve_coarse(std::size_t i, int visits) {
    const auto share = [&](std::size_t of) {
      return static_cast<double>(levels[of].layout.count()) / static_cast<double>(levels[0].layout.count());
    };
    if (i + 1 == levels.size()) return cycle(i, visits);
    // Two visits to a level that is only half the size, or tiny, would cost more than they give.
    if (options.cycle == Cycle::W && share(i) < 0.4 * share(i - 1) && levels[i].layout.count() > 64)
      return repeat(i, visits, 2, 1);
    const int count = strong ? static_cast<int>(std::lround(strong_visits(share(i)) / visits)) : 1;
    return count < 2 ? cycle(i, visits) : repeat(i, visits, count, 1.0 / (count * count));
  }

  /// Chebyshev iteration, preconditioned by the level's cycle, for eigenvalues down to `lowest` times the
  /// highest.
  Real* repeat(std::size_t i, int visits, int count, double lowest) {
    Level<Real>& level = levels[i];
    Real* step = workspace.reserve(level.repeat_work[0], level.layout.size());
    Real* sum = workspace.reserve(level.repeat_work[1], level.layout.size());
    double centre = 0, radius = 0, b = 0;
    for (int k = 0; k < count; ++k) {
      if (k > 0) relax(i, step, level.rhs, 0, 1, 1);
      const Real* correction = cycle(i, visits * count);
      centre = highest * (1 + lowest) / 2;
      radius = highest * (1 - lowest) / 2;
      b = 1 / (centre - radius * radius * b / (k == 1 ? 2 : 4));
      add(Accumulate<Real>{level.layout, correction, step, sum, Real(centre * b - 1), Real(b), k == 0},
          level.layout, k + 1 < count ? step : sum);
    }
    highest = radius > 0 ? 1 + 1 / std::cosh(count * std::acosh(centre / radius)) : 1;
    return sum;
  }

  /// From zero, the first two sweeps are one polynomial in A applied to the right-hand side.
  Real* smooth_from_zero(std::size_t i) {
    const int degree = options.smoother_degree;
    const double first = sweep_weight(0, degree), second = degree > 1 ? sweep_weight(1, degree) : 0;
    return smooth(i, relax(i, levels[i].rhs, levels[i].work[0], 0, first + second, first * second), 2);
  }

  Real* smooth(std::size_t i, Real* u, int first_sweep) {
    for (int k = first_sweep; k < options.smoother_degree; ++k) {
      const double weight = sweep_weight(k, options.smoother_degree);
      u = relax(i, u, other(i, u), 1, weight, weight);
    }
    return u;
  }

  Real* relax(std::size_t i, const Real* u, Real* out, double a, double b, double c, bool unscaled = false) {
    const Level<Real>& level = levels[i];
    const auto with = [&]<class S>(S) {
      add(Relax<S, Real>{level.layout, level.template table<S>(), u, level.rhs, out, Real(a), Real(b),
                         Real(c), unscaled},
          level.layout, out);
    };
    i == 0 ? with(Star<D>{}) : with(Box<D>{});
    return out;
  }

  Real* other(std::size_t i, const Real* u) const { return levels[i].work[u == levels[i].work[0] ? 1 : 0]; }

  template <class Kernel>
  void add(const Kernel& kernel, const Layout& grid, Real* written) {
    program.add(kernel, grid);
    add_fill_ghosts(program, grid, grid, written);
  }

  grid::Workspace& workspace;
  std::vector<Level<Real>>& levels;
  const Inverse<Real>* inverse;
  const SolverOptions& options;
  bool strong;
  double highest = 1;  ///< Bounds the eigenvalues of the cycle recorded last, times A.
  grid::Program<Relax<Star<D>, Real>, Relax<Box<D>, Real>, Restrict<D, Real>, Prolong<D, Real>,
                SolveBottom<Real>, Accumulate<Real>, grid::FillGhosts<Real>>
      program;
  Real* result;
};

template <int D, class Real>
Multigrid<D, Real>::Multigrid(grid::Workspace& workspace, const System& system, const SolverOptions& options)
    : workspace_(workspace), options_(options), hierarchy_(workspace, system.layout(), system.spacing) {}

template <int D, class Real>
Multigrid<D, Real>::~Multigrid() = default;

template <int D, class Real>
void Multigrid<D, Real>::set_up(const System& system) {
  const auto before = hierarchy_.pools();
  hierarchy_.set_up(workspace_, system);
  if (hierarchy_.pools() == before) return;
  plain_.reset();
  strong_.reset();
}

template <int D, class Real>
Real* Multigrid<D, Real>::cycle(bool strong) {
  std::unique_ptr<Recording>& recording = strong ? strong_ : plain_;
  if (!recording) recording = std::make_unique<Recording>(*this, strong);
  recording->program.run(workspace_);
  return recording->result;
}

template class Multigrid<2, float>;
template class Multigrid<3, float>;
template class Multigrid<2, double>;
template class Multigrid<3, double>;

}  // namespace voltgrid::solver
