#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/run/run.hpp"
#include "voltgrid/measurements.hpp"

namespace voltgrid::io {

/// Builds a CSV file cell by cell.
class Csv {
 public:
  /// Stays text in a spreadsheet: what would start a formula gets an apostrophe in front.
  Csv& text(std::string_view text);
  /// With the digits that give the same double back.
  Csv& number(double number);
  Csv& blank();
  void end_row();

  [[nodiscard]] const std::string& str() const { return text_; }

 private:
  std::string text_;
  bool row_started_ = false;
};

/// A square matrix with its rows and columns named.
[[nodiscard]] std::string matrix_csv(std::span<const std::string> names, const Matrix& matrix);

/// `samples` follow the probes' points in order.
[[nodiscard]] std::string probes_csv(std::span<const Probe> probes, std::span<const Sample> samples,
                                     int dimensions);

}  // namespace voltgrid::io
