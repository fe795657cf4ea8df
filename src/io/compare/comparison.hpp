#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/compare/results.hpp"

namespace voltgrid::io::compare {

/// One benchmark across the devices.
struct Row {
  std::string name;  ///< "solve/blobs/3000x3000"
  double cells = 0;  ///< From the size that ends the name; 0 without one.
  /// One for each device, null where it did not run.
  std::vector<const Measurement*> on;

  /// The performance portability of Pennycook, Sewall and Lee: the harmonic mean over the devices of the
  /// share of triad, each taken as at most 1, and 0 if the benchmark failed on one. It is unknown if a device
  /// did not run the benchmark, or there is only one.
  [[nodiscard]] std::optional<double> portability() const;
};

/// The rows that differ only in size, from the smallest to the largest.
struct Series {
  std::string name;  ///< "solve/blobs"
  int dimensions = 0;
  std::vector<Row> rows;

  /// The largest size among those that the most devices ran.
  [[nodiscard]] const Row& headline() const;
};

/// Several devices' results, lined up by benchmark. Its rows point into it, so it stays where it is.
class Comparison {
 public:
  /// Results for different geometries (seeds) are an InputError.
  explicit Comparison(std::vector<Results> results);
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  [[nodiscard]] const std::vector<Results>& devices() const { return devices_; }
  [[nodiscard]] const std::vector<Series>& series() const { return series_; }

 private:
  std::vector<Results> devices_;
  std::vector<Series> series_;
};

/// Throws an InputError unless both timed the same geometries.
void require_same_seed(const Results& first, const Results& second);

}  // namespace voltgrid::io::compare
