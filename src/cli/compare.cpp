#include "cli/compare.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "io/compare/report.hpp"
#include "io/result/pending_files.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::cli {

void compare(const CompareArguments& arguments) {
  using namespace io::compare;
  if (!std::isfinite(arguments.tolerance_percent) || arguments.tolerance_percent < 0)
    throw InputError("--tolerance is a percentage, zero or more");
  // `-o *.json` would otherwise put the report in place of the first result.
  if (arguments.report.extension() != ".html" && arguments.report.extension() != ".htm")
    throw InputError(fmt::format("the report's name, {}, must end in .html", arguments.report.string()));

  std::vector<std::filesystem::path> inputs;
  const auto read = [&](const std::vector<std::filesystem::path>& paths) {
    std::vector<Results> all;
    all.reserve(paths.size());
    for (const auto& path : paths) all.push_back(read_results(inputs.emplace_back(path)));
    return all;
  };
  const Comparison comparison(read(arguments.results));
  const std::vector<Results> baselines = read(arguments.baselines);
  std::vector<Verdict> verdicts;
  std::size_t regressions = 0;
  if (!baselines.empty())
    for (const Results& device : comparison.devices())
      regressions += verdicts.emplace_back(judge(device, baselines, arguments.tolerance_percent / 100))
                         .regressions.size();

  io::PendingFiles files(inputs);
  files.add(arguments.report).write(html_report(comparison, verdicts));
  files.commit();
  fmt::print("{}\nWrote {}\n", text_report(comparison, verdicts, arguments.every_size),
             arguments.report.string());
  std::fflush(stdout);
  if (regressions > 0)
    throw std::runtime_error(
        fmt::format("{} benchmark{} regressed", regressions, regressions == 1 ? "" : "s"));
}

}  // namespace voltgrid::cli
