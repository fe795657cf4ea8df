#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "io/run/sweep.hpp"

namespace voltgrid::io {

/// The summary.csv of a sweep: a row for each point, with its swept values and then its figures.
class SweepTable {
 public:
  /// `sweep` must outlive the table.
  explicit SweepTable(const Sweep& sweep) : sweep_(sweep), rows_(sweep.size()) {}

  /// `summary` is the text of a Summary's JSON.
  void set_figures(std::size_t point, const std::string& summary);
  void set_done(std::size_t point, std::string file);
  void set_failed(std::size_t point, std::string status, std::string message);

  [[nodiscard]] std::string csv() const;

 private:
  struct Row {
    std::string status = "pending", file, message, converged;
    std::vector<std::pair<std::size_t, double>> figures;  ///< By column.
  };

  void add_figure(Row& row, const std::string& column, const Json& value);

  const Sweep& sweep_;
  std::vector<Row> rows_;
  std::vector<std::string> columns_;  ///< Points may differ in their electrodes, so these are collected.
  std::map<std::string, std::size_t> column_of_;
};

}  // namespace voltgrid::io
