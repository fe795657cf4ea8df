#pragma once

#include <algorithm>
#include <optional>
#include <type_traits>
#include <vector>

#include "grid/ghosts.hpp"
#include "grid/wavefront.hpp"
#include "grid/workspace.hpp"

#ifdef VOLTGRID_GPU
#include <Kokkos_Graph.hpp>
#endif

namespace voltgrid::grid {

/// A sequence of kernels of the given types, recorded once and run often. A processor runs it as wavefronts.
/// A GPU runs it as a graph, in which consecutive small kernels are one node, done by one team.
template <class... Kernels>
class Program {
 public:
  struct Step {
    int kind;
    alignas(8) char kernel[std::max({sizeof(Kernels)...})];

    template <class Kernel>
    KOKKOS_FORCEINLINE_FUNCTION const Kernel& as() const {
      return *reinterpret_cast<const Kernel*>(kernel);
    }
  };

  /// Before the first run. On a `grid` with no periodic side, the kernel must keep the rules of a Stage.
  template <class Kernel>
  void add(const Kernel& kernel, const Layout& grid) {
    static_assert((std::is_same_v<Kernel, Kernels> || ...) && std::is_trivially_copyable_v<Kernel>);
    Step& step = steps_.emplace_back();
    constexpr std::array matches{std::is_same_v<Kernel, Kernels>...};
    step.kind = static_cast<int>(std::ranges::find(matches, true) - matches.begin());
    new (step.kernel) Kernel(kernel);
    stages_.push_back({nullptr, nullptr, kernel.layout, grid});
    if constexpr (!on_gpu) stages_.back().run = run_rows<Kernel>;
  }

#ifdef VOLTGRID_GPU
  struct RunInTeam {
    const Step *begin, *end;

    template <class Team>
    KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
      for (const Step* step = begin; step != end; ++step) {
        int kind = 0;
        ((step->kind == kind++ ? run(team, step->template as<Kernels>()) : void()), ...);
        team.team_barrier();
      }
    }

    template <class Team, class Kernel>
    KOKKOS_FORCEINLINE_FUNCTION static void run(const Team& team, const Kernel kernel) {
      const int packs = static_cast<int>(kernel.layout.rows()) * kernel.layout.packs(Kernel::width);
      for (int i = team.team_rank(); i < packs; i += team.team_size())
        kernel(kernel.layout.pack(i, Kernel::width));
    }
  };

  void run(Workspace& workspace) {
    if (on_device_ == nullptr) on_device_ = workspace.upload(steps_);
    // Kokkos Tools see no kernel of a graph.
    if (Kokkos::Tools::profileLibraryLoaded())
      return chain(workspace.space, [](const auto&... launch) { Kokkos::parallel_for(launch...); });
    if (!graph_) {
      graph_ = Kokkos::Experimental::create_graph<Space>([&](Kokkos::Experimental::GraphNodeRef<Space> last) {
        chain({}, [&](const auto&... launch) { last = last.then_parallel_for(launch...); });
      });
    }
    graph_->submit(workspace.space);
  }

 private:
  static constexpr Index most_cells_for_team = 1100;

  /// Calls then(label, policy, functor) for each launch.
  template <class Then>
  void chain(const Space& space, const Then& then) const {
    const auto is_small = [&](std::size_t i) { return stages_[i].layout.count() <= most_cells_for_team; };
    for (std::size_t i = 0; i < steps_.size();) {
      if (is_small(i)) {
        const Step* begin = on_device_ + i;
        while (i < steps_.size() && is_small(i)) ++i;
        then(std::string("voltgrid::grid::small_kernels"), one_team(space), RunInTeam{begin, on_device_ + i});
        continue;
      }
      const Order order = alternating(i);
      const Step& step = steps_[i++];
      int k = 0;
      ((step.kind == k++ ? launch_with(space, then, step.template as<Kernels>(), order) : void()), ...);
    }
  }

  template <class Then, class Kernel>
  static void launch_with(const Space& space, const Then& then, const Kernel& kernel, Order order) {
    detail::in_batches<Kernel::width>(kernel.layout, order, [&](const detail::Batch& batch) {
      then(std::string(Kernel::label), Range<std::uint32_t>(space, 0, batch.threads),
           detail::PerPack<Kernel::width, Kernel>{batch, kernel});
    });
  }

  const Step* on_device_ = nullptr;
  std::optional<Kokkos::Experimental::Graph<Space>> graph_;
#else
  void run(Workspace& workspace) {
    for (std::size_t i = 0; i < steps_.size(); ++i) stages_[i].kernel = steps_[i].kernel;
    run_as_wavefronts(workspace.space, stages_);
  }

 private:
#endif

  template <class Kernel>
  static void run_rows(const void* recorded, const Rows& rows) {
    const Kernel kernel = *static_cast<const Kernel*>(recorded);  // No store can alias a copy.
    for (int z = rows.first[1]; z < rows.end[1]; ++z)
      for (int y = rows.first[0]; y < rows.end[0]; ++y)
        detail::along_row<Kernel::width>(kernel.layout, kernel.layout.cell(0, y, z), kernel);
  }

  std::vector<Step> steps_;
  std::vector<Stage> stages_;
};

}  // namespace voltgrid::grid
