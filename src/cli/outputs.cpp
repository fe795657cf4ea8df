#include "cli/outputs.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <optional>

#include "io/result/result_reader.hpp"

namespace voltgrid::cli {
namespace {

namespace fs = std::filesystem;

/// In the order of the members of Outputs.
std::array<std::optional<fs::path>, 5> paths_of(const io::Output& output) {
  const auto table = [&](bool wanted, const char* ending) {
    return wanted ? std::optional(beside(output.file, ending)) : std::nullopt;
  };
  return {output.file, output.picture, table(!output.probes.empty(), ".probes.csv"),
          table(output.capacitance, ".maxwell.csv"), table(output.capacitance, ".mutual.csv")};
}

}  // namespace

fs::path beside(fs::path file, const std::string& ending) { return file.replace_extension() += ending; }

void redirect(io::Output& output, const fs::path& file) {
  output.file = file;
  if (output.picture && output.picture_is_default) output.picture = beside(file, ".result.png");
}

void spare_foreign_file(const fs::path& file) {
  if (io::is_foreign_hdf5(file))
    throw InputError(
        "cannot write " + file.string() +
        ": that file holds data that is not a voltgrid result; give the output another name with -o");
}

void require_png_name(const fs::path& picture) {
  if (strcasecmp(picture.extension().c_str(), ".png") != 0)
    throw InputError("cannot write " + picture.string() + ": the picture is a PNG, so end its name in .png");
}

bool all_written(const io::Output& output) {
  return std::ranges::all_of(paths_of(output), [](const auto& path) { return !path || fs::exists(*path); });
}

Outputs::Outputs(const io::Run& run, const Ranks& ranks) : files(run.inputs) {
  const auto paths = paths_of(run.output);
  const std::array members{&result, &picture, &probes, &maxwell, &mutual};
  for (std::size_t i = 0; i < paths.size(); ++i)
    *members[i] = paths[i] && ranks.rank() == 0 ? &files.add(*paths[i]) : nullptr;
  if (picture != nullptr) require_png_name(picture->path());
}

}  // namespace voltgrid::cli
