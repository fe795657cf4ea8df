// Each kernel against a plain sequential version.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "grid/ghosts.hpp"
#include "physics/experiment.hpp"
#include "plain.hpp"
#include "random_problem.hpp"
#include "solver/cg_kernels.hpp"
#include "solver/cycle_kernels.hpp"
#include "solver/multigrid.hpp"
#include "solver/sweep_kernels.hpp"

namespace voltgrid::solver {
namespace {

using plain::distance;
using plain::Vector;

constexpr double single_precision = 2e-5;

plain::Grid grid_of(const Layout& layout) {
  return {std::to_array(layout.cells), std::to_array(layout.periodic)};
}

Index offset_of(const Layout& layout, int i) {
  const auto [x, y, z] = grid_of(layout).place(i);
  return layout.offset(x, y, z);
}

/// A table's rows, on the host.
struct Rows {
  std::vector<plain::Stencil> stencils;
  Vector extra;
  plain::Matrix matrix;
};

template <int D>
struct Fixture {
  Fixture(const Problem& problem, const SolverOptions& options = {})
      : experiment(problem, {}),
        workspace(experiment.workspace),
        system(experiment.model.system),
        multigrid(workspace, system, options),
        levels(multigrid.levels()) {
    experiment.solve(experiment.given, {}, 1e-3);  // For b.
    multigrid.set_up(system);
  }

  template <class S, class T>
  Rows read_rows(const grid::Catalog& catalog, const T* pool, bool scaled) {
    using Table = typename S::template Table<T>;
    const auto slots = workspace.download(catalog.slots, catalog.layout.size() / grid::run_length);
    auto values = workspace.download(pool, (catalog.count + 1) * Table::slot_size);
    Rows rows;
    for (int i = 0; i < catalog.layout.count(); ++i) {
      const T* entry = Table{slots.data(), values.data()}.entry(offset_of(catalog.layout, i));
      const double extra = rows.extra.emplace_back(entry[S::extra * grid::run_length]);
      plain::Stencil& stencil = rows.stencils.emplace_back();
      for (int k = 0; k < Box<D>::points; ++k) {
        const plain::Triple offset{k % 3 - 1, k / 3 % 3 - 1, k / 9 - S::depth};
        if (const int point = S::index(offset[0], offset[1], offset[2]); point >= 0)
          stencil[offset] = entry[point * grid::run_length] * (scaled ? extra : 1);
      }
    }
    rows.matrix = plain::matrix_of(grid_of(catalog.layout), rows.stencils);
    return rows;
  }

  Rows rows_of(std::size_t i) {
    return i == 0 ? read_rows<Star<D>>(levels[i].operator_slots, levels[i].operator_pool.data, true)
                  : read_rows<Box<D>>(levels[i].operator_slots, levels[i].operator_pool.data, true);
  }

  /// Fills an array with random values, zero where `mask` is.
  template <class T>
  Vector randomise(const Layout& layout, T* array, const Vector& mask = {}) {
    Vector values(layout.count());
    std::vector<T> padded(layout.size());
    for (int i = 0; i < layout.count(); ++i)
      values[i] = padded[offset_of(layout, i)] =
          !mask.empty() && mask[i] == 0 ? 0 : static_cast<T>(testing::uniform(random, -1, 1));
    workspace.copy_in(array, padded.data(), padded.size() * sizeof(T));
    grid::fill_ghosts(workspace.space, layout, array);
    return values;
  }

  template <class T>
  Vector read(const Layout& layout, const T* array) {
    const auto padded = workspace.download(array, layout.size());
    Vector values(layout.count());
    for (int i = 0; i < layout.count(); ++i) values[i] = padded[offset_of(layout, i)];
    return values;
  }

  template <class S>
  void check_relax(const Level<float>& level, const Rows& rows) {
    const Vector u = randomise(level.layout, level.work[0]), rhs = randomise(level.layout, level.rhs);
    const Vector au = plain::times(rows.matrix, u);
    for (const bool unscaled : {false, true}) {
      grid::launch(workspace.space, Relax<S, float>{level.layout, level.template table<S>(), level.work[0],
                                                    level.rhs, level.work[1], 0.5F, 2, 3, unscaled});
      Vector expected(u.size());
      for (std::size_t i = 0; i < u.size(); ++i) {
        const double d = rows.extra[i];
        expected[i] = (0.5 * u[i] + 2 * rhs[i] - (d > 0 ? 3 * au[i] / d : 0)) * (unscaled ? d : 1);
      }
      CHECK(distance(read(level.layout, level.work[1]), expected) < single_precision);
    }
  }

  void check_levels() {
    Rows rows = rows_of(0);
    check_relax<Star<D>>(levels[0], rows);
    for (std::size_t i = 1; i < levels.size(); ++i) {
      CAPTURE(i);
      const Level<float>&fine = levels[i - 1], &coarse = levels[i];
      const plain::Matrix p = interpolation(grid_of(fine.layout), grid_of(coarse.layout), rows.stencils);
      const plain::Matrix r = plain::transposed(p, static_cast<int>(coarse.layout.count()));
      const Rows coarse_rows = rows_of(i);

      const Vector e = randomise(coarse.layout, coarse.work[0]), pe = plain::times(p, e);
      Vector u = randomise(fine.layout, fine.work[0]), restricted = plain::times(r, u);
      CHECK(distance(plain::times(coarse_rows.matrix, e), plain::times(r, plain::times(rows.matrix, pe))) <
            10 * single_precision);

      grid::launch(workspace.space,
                   Restrict<D, float>{coarse.layout, coarse.from_finer, coarse.template weights<D>(),
                                      coarse.template table<Box<D>>(), fine.work[0], coarse.rhs});
      Vector rhs = read(coarse.layout, coarse.rhs);
      for (std::size_t k = 0; k < rhs.size(); ++k) rhs[k] *= coarse_rows.extra[k];
      CHECK(distance(rhs, restricted) < single_precision);

      grid::launch(workspace.space,
                   Prolong<D, float>{coarse.layout, coarse.from_finer, coarse.template weights<D>(),
                                     coarse.work[0], fine.work[0]});
      for (std::size_t k = 0; k < u.size(); ++k) u[k] += pe[k];
      CHECK(distance(read(fine.layout, fine.work[0]), u) < single_precision);

      check_relax<Box<D>>(coarse, coarse_rows);
      rows = coarse_rows;
    }
  }

  void check_symmetry(bool strong) {
    const Level<float>& level = levels[0];
    const Vector diagonal = rows_of(0).extra;
    Vector r[2], z[2];
    for (int k = 0; k < 2; ++k) {
      r[k] = randomise(level.layout, level.rhs, diagonal);
      for (std::size_t i = 0; i < diagonal.size(); ++i) r[k][i] *= diagonal[i];
      z[k] = read(level.layout, multigrid.cycle(strong));
      REQUIRE(plain::dot(r[k], z[k]) > 0);
    }
    CHECK(std::abs(plain::dot(r[0], z[1]) - plain::dot(r[1], z[0])) <
          single_precision * std::sqrt(plain::dot(r[0], z[0]) * plain::dot(r[1], z[1])));
  }

  void check_outer_kernels() {
    const Level<float>& level = levels[0];
    const Layout& layout = level.layout;
    const Equations<D> equations(system, nullptr);
    const auto table = level.template table<Star<D>>();
    Rows exact = read_rows<Star<D>>(system.catalog, system.exact, false);
    const Vector diagonal = rows_of(0).extra;
    double* x_array = experiment.solution();
    Vector x = randomise(layout, x_array), r = plain::times(exact.matrix, x), jacobi = x;
    for (std::size_t i = 0; i < r.size(); ++i) {
      r[i] = exact.extra[i] - r[i];
      if (diagonal[i] > 0) jacobi[i] += r[i] / exact.matrix[i][static_cast<int>(i)];
    }

    auto* next = workspace.template take<double>(layout.size());
    grid::launch(workspace.space, JacobiSweep<D>{layout, equations, x_array, next});
    CHECK(distance(read(layout, next), jacobi) < 1e-14);

    const auto squares =
        total_of(workspace.space, TrueResidual<D, float>{equations, table, x_array, level.rhs, 1});
    CHECK(distance({squares[0]}, {plain::dot(r, r)}) < 1e-13);
    Vector rhs = read(layout, level.rhs);
    for (std::size_t i = 0; i < r.size(); ++i) rhs[i] *= diagonal[i];
    CHECK(distance(rhs, r) < single_precision);

    const Vector z = randomise(layout, level.work[0]), az = plain::times(exact.matrix, z);
    Vector p = randomise(layout, level.work[1]);
    const Vector products{plain::dot(z, az), plain::dot(p, az), plain::dot(z, r), plain::dot(p, r)};
    for (const auto& sums :
         {total_of(workspace.space,
                   Products<D, float, false>{equations, table, level.work[0], level.work[1], level.rhs, 0}),
          total_of(workspace.space,
                   Products<D, float, true>{equations, table, level.work[0], level.work[1], level.rhs, 0})}) {
      CHECK(distance({sums[0], sums[1], sums[2], sums[3]}, products) < single_precision);
      CHECK(sums[4] == std::max(std::ranges::max(z), -std::ranges::min(z)));
    }

    grid::launch(workspace.space,
                 Advance<float>{layout, level.work[0], level.work[1], level.work[1], x_array, 2, 3});
    for (std::size_t i = 0; i < x.size(); ++i) x[i] += 3 * (p[i] = z[i] + 2 * p[i]);
    CHECK(distance(read(layout, level.work[1]), p) < single_precision);
    CHECK(distance(read(layout, x_array), x) < single_precision);

    check_colour_sweeps(exact, equations, x_array);
  }

  /// The colours must divide the cells, and give what relaxing their cells one after the other does.
  void check_colour_sweeps(Rows& exact, const Equations<D>& equations, double* x_array) {
    const Layout& layout = equations.layout;
    const Vector start = randomise(layout, x_array);
    Vector x = start;
    for (int colour = 0; colour < colours_of(layout); ++colour) {
      grid::launch(
          workspace.space,
          ColourSweep<D>{layout, {layout, equations, x_array, x_array}, 1.5, colour, colours_of(layout)});
      grid::fill_ghosts(workspace.space, layout, x_array);
      const Vector swept = read(layout, x_array);
      for (int i = 0; i < layout.count(); ++i) {
        if (x[i] != start[i] || swept[i] == start[i]) continue;
        double residual = exact.extra[i];
        for (const auto& [j, value] : exact.matrix[i]) residual -= value * x[j];
        x[i] += 1.5 * residual / exact.matrix[i][i];
      }
      CHECK(distance(swept, x) < 1e-13);
    }
    int missed = 0;
    for (int i = 0; i < layout.count(); ++i) missed += exact.matrix[i][i] > 0 && x[i] == start[i] ? 1 : 0;
    CHECK(missed == 0);
  }

  physics::Experiment experiment;
  grid::Workspace& workspace;
  const System& system;
  Multigrid<D, float> multigrid;
  const std::vector<Level<float>>& levels;
  std::mt19937 random{1};
};

template <class Check>
void on_random_problems(const SolverOptions& options, const Check& check) {
  using Size = std::array<int, 3>;
  const Size cells = GENERATE(Size{37, 30, 0}, Size{64, 17, 0}, Size{2, 70, 0}, Size{151, 130, 0},
                              Size{19, 12, 9}, Size{33, 2, 8});
  const unsigned seed = GENERATE(1U, 2U, 3U, 4U, 5U);
  CAPTURE(cells, seed);
  const Problem problem = testing::random_problem(seed, cells);
  if (cells[2] == 0)
    check(Fixture<2>(problem, options));
  else
    check(Fixture<3>(problem, options));
}

TEST_CASE("smoothing, interpolation, restriction and the coarse operators match sparse matrices") {
  on_random_problems({}, [](auto&& fixture) { fixture.check_levels(); });
}

TEST_CASE("the kernels of CG and of the classic sweeps match sparse matrices") {
  on_random_problems({}, [](auto&& fixture) { fixture.check_outer_kernels(); });
}

TEST_CASE("the preconditioner is symmetric and positive") {
  SolverOptions options;
  std::tie(options.cycle, options.smoother_degree) =
      GENERATE(std::pair(Cycle::Auto, 2), std::pair(Cycle::W, 3), std::pair(Cycle::V, 1));
  on_random_problems(options, [&](auto&& fixture) {
    fixture.check_symmetry(false);
    if (options.cycle == Cycle::Auto) fixture.check_symmetry(true);
  });
}

}  // namespace
}  // namespace voltgrid::solver
