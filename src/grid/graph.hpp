// How a GPU runs a sequence of kernels: as a graph, in which consecutive small ones are one node, done by one
// team.
#pragma once

#include <Kokkos_Graph.hpp>
#include <algorithm>
#include <functional>
#include <optional>
#include <type_traits>
#include <vector>

#include "grid/launch.hpp"
#include "grid/workspace.hpp"

namespace voltgrid::grid {

/// See Program.
template <class... Kernels>
class Graph {
 public:
  struct Step {
    int kind;
    bool in_team;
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

  template <class Kernel>
  void add(const Kernel& kernel, const Layout& /*grid*/) {
    static_assert((std::is_same_v<Kernel, Kernels> || ...) && std::is_trivially_copyable_v<Kernel>);
    if (parts_.empty() || parts_.back().exchange) parts_.push_back({steps_.size(), 0, {}, {}});
    Step& step = steps_.emplace_back();
    constexpr std::array matches{std::is_same_v<Kernel, Kernels>...};
    step.kind = static_cast<int>(std::ranges::find(matches, true) - matches.begin());
    step.in_team = kernel.layout.rows() * kernel.layout.cells[0] <= most_cells_for_team;
    new (step.kernel) Kernel(kernel);
    parts_.back().end = steps_.size();
  }

  void add_exchange(Exchange exchange) { parts_.back().exchange = std::move(exchange); }

  void run(Workspace& workspace) {
    if (on_device_ == nullptr) on_device_ = workspace.upload(steps_);
    for (Part& part : parts_) {
      submit(workspace.space, part);
      if (part.exchange) part.exchange();
    }
  }

 private:
  static constexpr Index most_cells_for_team = 1100;

  /// The steps up to an exchange between ranks, which no graph can hold.
  struct Part {
    std::size_t begin, end;
    Exchange exchange;
    std::optional<Kokkos::Experimental::Graph<Space>> graph;
  };

  void submit(const Space& space, Part& part) const {
    // Kokkos Tools see no kernel of a graph.
    if (Kokkos::Tools::profileLibraryLoaded() || part.end - part.begin == 1)
      return chain(space, part, detail::Now{});
    if (!part.graph) {
      part.graph =
          Kokkos::Experimental::create_graph<Space>([&](Kokkos::Experimental::GraphNodeRef<Space> last) {
            chain({}, part, [&](const auto&... launch) { last = last.then_parallel_for(launch...); });
          });
    }
    part.graph->submit(space);
  }

  /// Calls then(label, policy, functor) for each launch.
  template <class Then>
  void chain(const Space& space, const Part& part, const Then& then) const {
    const auto is_small = [&](std::size_t i) { return i < part.end && steps_[i].in_team; };
    for (std::size_t i = part.begin; i < part.end;) {
      if (is_small(i)) {
        const Step* begin = on_device_ + i;
        while (is_small(i)) ++i;
        then(std::string("voltgrid::grid::small_kernels"), one_team(space), RunInTeam{begin, on_device_ + i});
        continue;
      }
      const Order order = alternating(i);
      const Step& step = steps_[i++];
      int k = 0;
      ((step.kind == k++ ? detail::thread_per_pack<Kernels::width>(space, Kernels::label,
                                                                   step.template as<Kernels>().layout,
                                                                   step.template as<Kernels>(), order, then)
                         : void()),
       ...);
    }
  }

  std::vector<Step> steps_;
  const Step* on_device_ = nullptr;
  std::vector<Part> parts_;
};

}  // namespace voltgrid::grid
