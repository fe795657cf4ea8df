#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/result/fields.hpp"
#include "io/result/result_writer.hpp"

namespace voltgrid::io {

/// A result file. Its readers keep the file open for as long as they live.
struct StoredResult {
  Provenance provenance;
  std::string summary;  ///< As JSON.
  std::vector<std::string> electrodes;
  Fields fields;
  std::vector<LayerReader<double>> unit_potentials;  ///< One for each electrode, or none.
};

/// A file that is not a result of this version or an earlier one is an InputError.
[[nodiscard]] StoredResult read_result(const std::filesystem::path& path);

/// Whether `path` is an HDF5 file that voltgrid did not write.
[[nodiscard]] bool is_foreign_hdf5(const std::filesystem::path& path);

}  // namespace voltgrid::io
