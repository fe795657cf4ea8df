#pragma once

#include <filesystem>
#include <string>

#include "io/result/pending_files.hpp"
#include "io/run/run.hpp"

namespace voltgrid::cli {

/// "out/lens.h5" and ".result.png" give "out/lens.result.png".
[[nodiscard]] std::filesystem::path beside(std::filesystem::path file, const std::string& ending);

/// Sends the result to `file`, and a picture that has no name of its own beside it.
void redirect(io::Output& output, const std::filesystem::path& file);

/// Refuses to replace an HDF5 file that is not a result. For names that the user may not have chosen.
void spare_foreign_file(const std::filesystem::path& file);

/// Refuses a name that promises another format.
void require_png_name(const std::filesystem::path& picture);

/// Whether every file that `output` asks for is there.
[[nodiscard]] bool all_written(const io::Output& output);

/// The files that a run writes, opened before any work so that an unwritable one costs none. Those that the
/// run does not ask for are null, as are all on any rank but the first.
struct Outputs {
  explicit Outputs(const io::Run& run, const Ranks& ranks = {});

  io::PendingFiles files;
  const io::PendingFile *result, *picture, *probes, *maxwell, *mutual;
};

}  // namespace voltgrid::cli
