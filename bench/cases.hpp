#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <string>
#include <utility>
#include <vector>

#include "suite.hpp"
#include "voltgrid/problem.hpp"
#include "voltgrid/solver_options.hpp"

namespace voltgrid::bench {

/// A problem to time. It is built when first used, so that a filtered run pays only for what it runs.
/// Copies share it.
class Case {
 public:
  Case(std::string label, Cells size, std::function<Problem()> build)
      : name(label + '/' + size_name(size)),
        geometry(std::move(label)),
        cells(std::move(size)),
        problem_(std::async(std::launch::deferred, std::move(build))) {}

  [[nodiscard]] const Problem& problem() const { return problem_.get(); }

  std::string name;      ///< "blobs/3000x3000"
  std::string geometry;  ///< "blobs", or "run:lens" for the run file lens.json
  Cells cells;
  SolverOptions options;

 private:
  std::shared_future<Problem> problem_;
};

using Cases = std::vector<Case>;

// Each of these registers benchmarks with Google Benchmark.

/// The triad, the stencil sweeps, the multigrid's kernels and its cycle.
void register_kernels(const Cases& cases);

/// setup/CASE and solve/CASE, warm.
void register_solves(const Cases& cases);

/// feature/NAME/SIZE, on the smallest and the largest of the 2D sizes and of the 3D sizes.
void register_features(const std::vector<Cells>& sizes, std::uint64_t seed);

}  // namespace voltgrid::bench
