#pragma once

#include <string>

#include "voltgrid/solver_options.hpp"

/// What goes to standard error.
namespace voltgrid::cli {

/// Says what the program is doing, now and then, once it has run for a second or two. On a terminal each
/// report replaces the last.
void show_progress(const std::string& activity);

/// Reports a solve's iterations through show_progress().
[[nodiscard]] Progress solve_progress(std::string activity);

/// Wipes the last report from a terminal. Call it before printing anything else.
void end_progress();

/// One line, after "voltgrid: ".
void complain(const std::string& message);

}  // namespace voltgrid::cli
