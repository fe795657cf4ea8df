#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/result/summary.hpp"
#include "io/run/run.hpp"

/// What goes to standard output for a person to read.
namespace voltgrid::cli {

/// `text` in a column after `heading`.
void print_item(const std::string& heading, const std::string& text);

/// The first column is set left and the others right.
void print_table(const std::vector<std::vector<std::string>>& rows);

/// "OpenMP on AMD EPYC 9555, 2 threads"
[[nodiscard]] std::string device_text(const grid::DeviceInfo& device);

/// "a and b meet at (1.5, 2) mm"
[[nodiscard]] std::string contact_text(const Contact& contact, const Domain& domain,
                                       const io::LengthUnit& unit);

/// The grid, its extent and its sides, as `run` has them.
void print_domain(const Domain& domain, const io::Run& run);

void print_summary(const io::Summary& summary, const io::Run& run,
                   std::span<const std::filesystem::path> files);

}  // namespace voltgrid::cli
