#include <algorithm>
#include <cmath>
#include <utility>

#include "grid/ghosts.hpp"
#include "solver/iteration.hpp"
#include "solver/sweep_kernels.hpp"

namespace voltgrid::solver {
namespace {

template <int D>
double residual_norm(const grid::Space& space, const Equations<D>& equations, const double* x) {
  using Part = grid::Terms<1, 0, double, outer_width>;
  return std::sqrt(grid::reduce<outer_width, Part>(
      space, "voltgrid::solver::residual_norm", equations.layout, KOKKOS_LAMBDA(const Cell& cell) {
        const Doubles r = equations.residual(equations.table.entry(cell.at), x, cell.at);
        return Part{{r * r}};
      })[0]);
}

/// Raises SOR's factor from 1 towards the best, from the rate that it observes (Hageman and Young, 1981).
class OverRelaxation {
 public:
  [[nodiscard]] double factor() const { return factor_; }

  /// After every sweep.
  template <class Measure>
  void observe(const Measure& residual) {
    // A change of the factor sets off a transient, which takes about this long to pass.
    const auto window = static_cast<std::int64_t>(4 + 2 / (2 - factor_));
    if (++sweeps_ % window != 0) return;
    const double before = std::exchange(residual_, residual());
    if (sweeps_ < 3 * window) return;
    const double rate = std::pow(residual_ / before, 1.0 / static_cast<double>(window));
    if (!(rate < 1 && rate > std::pow(factor_ - 1, 0.7))) return;
    const double jacobi_rate = (rate + factor_ - 1) / (factor_ * std::sqrt(rate));
    // Round-off can stall the residual too, so no single estimate is trusted very far.
    factor_ = std::min(2 / (1 + std::sqrt(1 - jacobi_rate * jacobi_rate)), 2 - (2 - factor_) / 8);
    sweeps_ = 0;
  }

 private:
  double factor_ = 1, residual_ = 0;
  std::int64_t sweeps_ = 0;
};

template <int D>
class Sweeps final : public Iteration {
 public:
  Sweeps(grid::Workspace& workspace, const System& system, Method method)
      : workspace_(workspace),
        system_(system),
        method_(method),
        spare_(method == Method::Jacobi ? workspace.take<double>(system.layout().size()) : nullptr) {}

  State begin(double* x, const double* sources, double /*scale*/) override {
    x_ = x;
    sources_ = sources;
    relaxation_ = {};
    settle(workspace_.space, system_, x_);
    return {residual()};
  }

  State advance(std::int64_t steps) override {
    if (method_ == Method::Jacobi)
      jacobi(steps);
    else
      for (std::int64_t i = 0; i < steps; ++i) by_colours();
    return {residual()};
  }

 private:
  void jacobi(std::int64_t steps) {
    double *from = x_, *to = spare_;
    for (std::int64_t i = 0; i < steps; ++i, std::swap(from, to)) {
      grid::launch(workspace_.space, JacobiSweep<D>{system_.layout(), equations(), from, to},
                   grid::alternating(i));
      settle(workspace_.space, system_, to);
    }
    if (from != x_) workspace_.copy(x_, from, system_.layout().size() * sizeof(double));
  }

  void by_colours() {
    const Layout& layout = system_.layout();
    const int colours = colours_of(layout);
    for (int colour = 0; colour < colours; ++colour) {
      grid::launch(
          workspace_.space,
          ColourSweep<D>{layout, {layout, equations(), x_, x_}, relaxation_.factor(), colour, colours},
          grid::alternating(colour));
      settle(workspace_.space, system_, x_);
    }
    if (method_ == Method::Sor) relaxation_.observe([&] { return residual(); });
  }

  [[nodiscard]] Equations<D> equations() const { return {system_, sources_}; }
  [[nodiscard]] double residual() const { return residual_norm(workspace_.space, equations(), x_); }

  grid::Workspace& workspace_;
  const System& system_;
  Method method_;
  double *spare_, *x_ = nullptr;
  const double* sources_ = nullptr;
  OverRelaxation relaxation_;
};

}  // namespace

std::unique_ptr<Iteration> make_sweeps(grid::Workspace& workspace, const System& system, Method method) {
  return with_dimensions(system.layout(), [&]<int D>() -> std::unique_ptr<Iteration> {
    return std::make_unique<Sweeps<D>>(workspace, system, method);
  });
}

}  // namespace voltgrid::solver
