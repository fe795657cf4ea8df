#include "cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "cli/stopwatch.hpp"
#include "grid/world.hpp"

namespace voltgrid::cli {
namespace {

const Stopwatch since_start;
double next_report = 1.5;
bool line_open = false;

}  // namespace

void show_progress(const std::string& activity) {
  const double now = since_start.seconds();
  if (now < next_report || grid::world().ranks.rank() != 0) return;
  const bool terminal = isatty(STDERR_FILENO) != 0;
  // A log gets fewer lines the longer the run.
  next_report = now + (terminal ? 0.2 : 3 + now / 10);
  end_progress();
  std::fputs(fmt::format("[{:.0f} s] {}{}", now, activity, terminal ? "" : "\n").c_str(), stderr);
  line_open = terminal;
}

Progress solve_progress(std::string activity) {
  return [activity = std::move(activity)](std::int64_t iteration, double residual) {
    show_progress(fmt::format("{}: iteration {}, residual {:.1e}", activity, iteration, residual));
  };
}

void end_progress() {
  if (std::exchange(line_open, false)) std::fputs("\r\033[K", stderr);
}

void complain(const std::string& message) {
  end_progress();
  std::fprintf(stderr, "voltgrid: %s\n", message.c_str());
}

}  // namespace voltgrid::cli
