#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace voltgrid::io::compare {

/// One benchmark on one device: the medians of its repetitions.
struct Measurement {
  std::optional<std::string> error;  ///< Why it failed. Then it has no figures.
  double seconds = 0;
  /// Standard error of the time over the time. It needs two repetitions.
  std::optional<double> noise;
  std::optional<double> cells_per_second, bytes_per_second, share_of_triad;
};

/// One file that voltgrid-bench wrote.
struct Results {
  std::filesystem::path file;
  std::string device;  ///< With the number of threads, for a processor.
  std::map<std::string, std::string> context;
  std::vector<std::string> names;  ///< In the order they ran, without Google Benchmark's suffixes.
  std::map<std::string, Measurement> measurements;

  /// Null if it did not run.
  [[nodiscard]] const Measurement* find(const std::string& name) const;
  /// An entry of the context, or nothing.
  [[nodiscard]] std::string about(const std::string& key) const;
};

/// Anything but the JSON of voltgrid-bench is an InputError.
[[nodiscard]] Results read_results(const std::filesystem::path& file);

}  // namespace voltgrid::io::compare
