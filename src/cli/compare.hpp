#pragma once

#include <filesystem>
#include <vector>

namespace voltgrid::cli {

struct CompareArguments {
  std::vector<std::filesystem::path> results, baselines;
  std::filesystem::path report = "comparison.html";
  double tolerance_percent = 5;
  bool every_size = false;
};

/// Prints the tables and writes the report. After that, a regression is a std::runtime_error.
void compare(const CompareArguments& arguments);

}  // namespace voltgrid::cli
