#include <cmath>

#include "grid/ghosts.hpp"
#include "solver/cg_kernels.hpp"
#include "solver/iteration.hpp"
#include "solver/multigrid.hpp"

namespace voltgrid::solver {
namespace {

/// The automatic cycle turns strong once a step after the first leaves more than this share of the residual.
constexpr double slow_reduction = 0.3;

template <int D, class Real>
class FlexibleCg final : public ConjugateGradients {
 public:
  FlexibleCg(grid::Workspace& workspace, const System& system, const SolverOptions& options)
      : space_(workspace.space),
        system_(system),
        multigrid_(workspace, system, options),
        adaptive_(options.cycle == Cycle::Auto),
        p_(workspace.take<Real>(system.layout().size())) {}

  void set_up() override { multigrid_.set_up(system_); }

  State begin(double* x, const double* sources, double scale) override {
    x_ = x;
    sources_ = sources;
    steps_ = 0;
    strong_ = false;
    p_ap_ = 0;
    update_residual(scale);
    return {residual_, 0};
  }

  State advance(std::int64_t steps) override {
    double change = 0;
    for (std::int64_t i = 0; i < steps; ++i) change = step();
    return {residual_, change};
  }

 private:
  /// Returns a bound on the change of x.
  double step() {
    const Real* z = precondition();
    const Real* last = p_ap_ > 0 ? p_ : z;
    const auto sums = products(z, last);
    const double z_az = sums[0], p_az = sums[1], z_r = sums[2], p_r = sums[3], largest_z = sums[4];

    // The new direction is conjugate to the last whatever the preconditioner did.
    double beta = p_ap_ > 0 ? -p_az / p_ap_ : 0;
    if (z_az + beta * p_az <= 1e-4 * z_az) beta = 0;  // Nothing but round-off would be left of z.
    p_ap_ = z_az + beta * p_az;
    const double alpha = p_ap_ > 0 ? scale_ * (z_r + beta * p_r) / p_ap_ : 0;
    largest_p_ = largest_z + std::abs(beta) * largest_p_;
    grid::launch(space_, Advance<Real>{system_.layout(), z, last, p_, x_, static_cast<Real>(beta), alpha},
                 grid::Order::Backward);

    const double before = residual_;
    update_residual(before);
    strong_ = strong_ || (adaptive_ && ++steps_ > 1 && residual_ > slow_reduction * before);
    return std::abs(alpha) * largest_p_;
  }

  const Real* precondition() {
    Real* z = preconditioned ? multigrid_.cycle(strong_) : finest().work[0];
    if (preconditioned && system_.stand_in == nullptr) return z;
    grid::launch(space_, DiagonalTerm<D, Real>{system_.layout(),
                                               table(),
                                               {table().slots, preconditioned ? system_.stand_in : nullptr},
                                               finest().rhs,
                                               z});
    grid::fill_ghosts(space_, system_.layout(), z);
    return z;
  }

  grid::Terms<4, 1> products(const Real* z, const Real* p) {
    const Equations<D> equations(system_, nullptr);
    Elimination* elimination = system_.elimination;
    if (elimination == nullptr && system_.leaks_are_positive)
      return total_of(space_, Products<D, Real, false>{equations, table(), z, p, finest().rhs, 0});
    if (elimination != nullptr) elimination->follow_step(z);
    return total_of(space_, Products<D, Real, true>{equations, table(), z, p, finest().rhs,
                                                    elimination != nullptr ? 1.0 : 0.0});
  }

  void update_residual(double expected) {
    settle(space_, system_, x_);
    for (int attempt = 0; attempt < 2; ++attempt) {
      scale_ = expected > 0 ? expected : 1;
      residual_ = std::sqrt(total_of(space_, TrueResidual<D, Real>{Equations<D>(system_, sources_), table(),
                                                                   x_, finest().rhs, 1 / scale_})[0]);
      if (residual_ == 0 || std::abs(std::log10(residual_ / scale_)) < 6) break;
      expected = residual_;
    }
    grid::fill_ghosts(space_, system_.layout(), finest().rhs);
  }

  [[nodiscard]] const Level<Real>& finest() const { return multigrid_.levels().front(); }
  [[nodiscard]] auto table() const { return finest().template table<Star<D>>(); }

  grid::Space space_;
  const System& system_;
  Multigrid<D, Real> multigrid_;
  bool adaptive_, strong_ = false;
  Real* p_;
  double* x_ = nullptr;
  const double* sources_ = nullptr;
  std::int64_t steps_ = 0;
  double residual_ = 0, scale_ = 1, p_ap_ = 0, largest_p_ = 0;
};

}  // namespace

std::unique_ptr<ConjugateGradients> make_conjugate_gradients(grid::Workspace& workspace, const System& system,
                                                             const SolverOptions& options, bool in_double) {
  return with_dimensions(system.layout(), [&]<int D>() -> std::unique_ptr<ConjugateGradients> {
    if (in_double) return std::make_unique<FlexibleCg<D, double>>(workspace, system, options);
    return std::make_unique<FlexibleCg<D, float>>(workspace, system, options);
  });
}

}  // namespace voltgrid::solver
