#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <vector>

#include "grid/ghosts.hpp"
#include "grid/workspace.hpp"

namespace voltgrid::solver {

/// A recorded sequence of kernels of the given types. Consecutive small ones run in one launch, by one team,
/// because launching each would take longer than its work.
template <class... Kernels>
class Program {
 public:
  const grid::Index most_cells_for_team = getenv("VG_TEAM") ? atoi(getenv("VG_TEAM")) : 3000;

  struct Step {
    int kind;
    alignas(8) char kernel[std::max({sizeof(Kernels)...})];

    template <class Kernel>
    KOKKOS_FORCEINLINE_FUNCTION const Kernel& as() const {
      return *reinterpret_cast<const Kernel*>(kernel);
    }
  };

  struct RunInTeam {
    const Step *begin, *end;

    template <class Team>
    KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
      for (const Step* step = begin; step != end; ++step) {
        int kind = 0;
        ((step->kind == kind++ ? run(team, step->template as<Kernels>()) : void()), ...);
      }
    }

    template <class Team, class Kernel>
    KOKKOS_FORCEINLINE_FUNCTION static void run(const Team& team, const Kernel kernel) {
      grid::for_each_in_team<Kernel::width>(team, kernel.layout, kernel);
    }
  };

  void clear() {
    steps_.clear();
    is_small_.clear();
    uploaded_ = false;
  }

  [[nodiscard]] bool empty() const { return steps_.empty(); }

  template <class Kernel>
  void add(const Kernel& kernel) {
    static_assert((std::is_same_v<Kernel, Kernels> || ...) && std::is_trivially_copyable_v<Kernel>);
    Step& step = steps_.emplace_back();
    constexpr std::array matches{std::is_same_v<Kernel, Kernels>...};
    step.kind = static_cast<int>(std::ranges::find(matches, true) - matches.begin());
    new (step.kernel) Kernel(kernel);
    const grid::Layout& layout = kernel.layout;
    is_small_.push_back(layout.rows() * layout.packs(Kernel::width) * Kernel::width <= most_cells_for_team);
  }

  void run(grid::Workspace& workspace) {
    if (!std::exchange(uploaded_, true)) workspace.upload(steps_, on_device_);
    for (std::size_t i = 0; i < steps_.size();) {
      if (is_small_[i]) {
        const Step* begin = on_device_.data + i;
        while (i < steps_.size() && is_small_[i]) ++i;
        Kokkos::parallel_for("voltgrid::solver::small_levels", grid::one_team(workspace.space),
                             RunInTeam{begin, on_device_.data + i});
      } else {
        const Step& step = steps_[i++];
        int kind = 0;
        ((step.kind == kind++ ? grid::launch(workspace.space, step.template as<Kernels>()) : void()), ...);
      }
    }
  }

 private:
  std::vector<Step> steps_;
  std::vector<bool> is_small_;
  grid::Buffer<Step> on_device_;
  bool uploaded_ = false;
};

}  // namespace voltgrid::solver
