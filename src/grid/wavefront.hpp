// How a processor runs a sequence of stencil kernels: each follows a row behind the one before, so that only
// the first to touch an array has to wait for main memory.
#pragma once

#include <array>
#include <functional>
#include <utility>
#include <vector>

#include "grid/launch.hpp"
#include "grid/workspace.hpp"

namespace voltgrid::grid {

/// See Program. Gives the result of running the kernels one after the other, bit for bit.
class Wavefronts {
 public:
  /// The rows with first[0] <= y < end[0] and first[1] <= z < end[1].
  struct Rows {
    std::array<int, 2> first, end;
  };

  struct Stage {
    std::function<void(const Rows&)> run;
    Layout layout, grid;
    Exchange exchange;
  };

  /// The kernel works on the arrays of a `grid`. It runs over that grid, or over one that is halved along
  /// some axes, whose row j then lies on row 2j. It reads no farther than the next row, and writes only the
  /// rows that it covers.
  template <class Kernel>
  void add(const Kernel& kernel, const Layout& grid) {
    const auto run_rows = [kernel](const Rows& rows) {
      const Kernel local = kernel;  // No store can alias a copy.
      for (int z = rows.first[1]; z < rows.end[1]; ++z)
        for (int y = rows.first[0]; y < rows.end[0]; ++y)
          detail::along_row<Kernel::width>(local.layout, local.layout.cell(0, y, z), local);
    };
    stages_.push_back({run_rows, kernel.layout, grid, {}});
  }

  void add_exchange(Exchange exchange) { stages_.back().exchange = std::move(exchange); }

  void run(const Workspace& workspace) const;

 private:
  std::vector<Stage> stages_;
};

}  // namespace voltgrid::grid
