#include "cli/session.hpp"

#include "cli/stopwatch.hpp"
#include "grid/host_memory.hpp"
#include "grid/world.hpp"
#include "io/picture/picture.hpp"
#include "voltgrid/simulation.hpp"

namespace voltgrid::cli {

Session::Session(const DeviceArguments& arguments, const grid::Hardware& from_run_file)
    : words_(arguments.kokkos_flags) {
  const Stopwatch watch;
  words_.insert(words_.begin(), "voltgrid");
  for (std::string& word : words_) argv_.push_back(word.data());
  argv_.push_back(nullptr);
  int argc = static_cast<int>(words_.size());

  const grid::Hardware& asked = arguments.hardware;
  runtime_.emplace(argc, argv_.data(),
                   grid::Hardware{asked.device ? asked.device : from_run_file.device,
                                  asked.threads ? asked.threads : from_run_file.threads});
  device_ = grid::device_info();
  startup_seconds_ = watch.seconds();
}

void Session::admit(const Domain& domain, const SolverOptions& options, const Ranks& ranks) const {
  const std::size_t sharers = device_.is_gpu || ranks.size() == 1 ? 1 : grid::world().on_this_node;
  grid::require_memory(
      "a grid of " + io::size_text({domain.dimensions, domain.cells}) + " cells",
      std::min(Simulation::memory_floor(domain, options, ranks), SIZE_MAX / sharers) * sharers,
      grid::free_device_memory(), device_.is_gpu ? device_.name : "the host");
}

}  // namespace voltgrid::cli
