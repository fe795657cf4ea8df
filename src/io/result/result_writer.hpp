#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "io/result/fields.hpp"
#include "io/result/summary.hpp"
#include "io/run/run.hpp"

namespace voltgrid::io {

/// Where a result came from.
struct Provenance {
  std::string version;  ///< The program's.
  std::string run;      ///< The run file with every default filled in.
  LengthUnit length_unit;
  std::string inputs_checksum;  ///< Of the files that the run file names; may be empty.
};

/// About what the arrays that `output` asks for take on disk.
[[nodiscard]] std::uintmax_t result_bytes(const Domain& domain, const Output& output, std::size_t electrodes);

/// Writes a result file. A value that is not finite is an error. Several ranks make every call together, and
/// each writes the arrays of its block.
class ResultWriter {
 public:
  /// Takes the domain and the names from `summary`, and makes room for the arrays that `output` asks for. The
  /// first rank's `path` counts.
  ResultWriter(const std::filesystem::path& path, const Summary& summary, const Provenance& provenance,
               const Output& output, const Ranks& ranks = {});
  ResultWriter(const ResultWriter&) = delete;
  ResultWriter& operator=(const ResultWriter&) = delete;
  ResultWriter(ResultWriter&&) = delete;
  ResultWriter& operator=(ResultWriter&&) = delete;
  ~ResultWriter();

  void write_fields(const Fields& fields);
  /// Once for every electrode, if they were asked for.
  void write_unit_potential(std::size_t electrode, const LayerReader<double>& potential);
  /// Writes the figures and closes the file.
  void finish(const Summary& summary);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace voltgrid::io
