#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/compare/baseline.hpp"
#include "io/compare/comparison.hpp"

// What the terminal and the report both show.
namespace voltgrid::io::compare {

struct Cell {
  std::string text;
  std::optional<double> share = {};  ///< For a bar behind the text.
};

struct Table {
  std::string title, note;
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
  bool numeric = true;  ///< Whether the columns after the first align right.
};

/// Three digits and an SI prefix: "3.20 ms".
[[nodiscard]] std::string with_prefix(double value, const std::string& unit);

/// How tables and legends name each device: its file's name without ".json", or its path if two are alike.
[[nodiscard]] std::vector<std::string> labels(const Comparison& comparison);

[[nodiscard]] Table device_table(const Comparison& comparison);
/// These two have each series's headline, or else every size.
[[nodiscard]] Table time_table(const Comparison& comparison, bool every_size);
[[nodiscard]] Table bandwidth_table(const Comparison& comparison, bool every_size);
[[nodiscard]] Table failure_table(const Comparison& comparison);
[[nodiscard]] Table verdict_table(const Verdict& verdict);

/// Aligned columns for a terminal.
[[nodiscard]] std::string as_text(const Table& table);

}  // namespace voltgrid::io::compare
