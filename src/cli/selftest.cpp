#include "selftest/selftest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/session.hpp"
#include "grid/messages.hpp"
#include "grid/world.hpp"

namespace voltgrid::cli {

void selftest(const DeviceArguments& arguments) {
  const Session session(arguments);
  const grid::DeviceInfo& device = session.device();
  print_item("Device", device_text(device));
  if (!device.driver.empty()) print_item("Driver", device.driver);
  if (const int ranks = grid::world().ranks.size(); ranks > 1)
    print_item("Ranks",
               fmt::format("{}, each of which checks its own device{}", ranks,
                           !device.is_gpu                   ? ""
                           : grid::mpi_reaches_gpu_memory() ? "; MPI sends from the GPU's memory"
                                                            : "; messages pass through the host's memory"));
  print_item("Build", fmt::format("voltgrid {}, Kokkos {}, {}", VOLTGRID_VERSION, device.kokkos_version,
                                  device.compiler));
  std::fflush(stdout);  // Names the device even if a check brings the process down.

  const std::vector<selftest::Check> checks = selftest::run_checks();
  std::size_t failed = 0;
  for (const selftest::Check& check : checks) {
    print_item(check.passed ? "passed" : "FAILED",
               check.name + (check.detail.empty() ? "" : ": " + check.detail));
    if (!check.passed) ++failed;
  }
  const std::vector<std::size_t> by_rank = grid::one_from_each(grid::world().ranks, failed);
  if (const auto worst = std::ranges::max_element(by_rank); *worst > 0)
    throw std::runtime_error(
        fmt::format("{} of {} checks failed{}; do not trust this build on this device", *worst, checks.size(),
                    by_rank.size() > 1 ? fmt::format(" on rank {}", worst - by_rank.begin()) : ""));
  fmt::print("All {} checks passed.\n", checks.size());
}

}  // namespace voltgrid::cli
