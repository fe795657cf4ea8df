#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/failure.hpp"
#include "cli/job.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "grid/world.hpp"

namespace voltgrid::cli {
namespace {

io::Run read_run(const SolveArguments& arguments) {
  const bool picture = io::is_picture(arguments.input);
  io::Document document = picture ? io::Document::for_picture(arguments.input, arguments.voltages)
                                  : io::Document::read(arguments.input);
  if (!picture && !arguments.voltages.empty())
    throw InputError(
        "--voltage goes with a picture; for a run file, use --set electrodes.NAME.voltage=VOLTS");
  for (const std::string& setting : arguments.settings) document.set(setting);

  io::Run run = io::validate(document);
  if (run.has_sweep) run.notes.emplace_back("The run file's sweep was left out; `voltgrid sweep` runs it.");
  if (!arguments.output.empty()) redirect(run.output, arguments.output);
  return run;
}

}  // namespace

void solve(const SolveArguments& arguments) {
  const Stopwatch whole;
  const io::Run run = read_run(arguments);
  const Ranks& ranks = grid::world().ranks;
  Outputs outputs(run, ranks);
  if (arguments.output.empty() && ranks.rank() == 0) spare_foreign_file(run.output.file);
  const double preparing = whole.seconds();
  const Session session(arguments.device, run.execution);
  Job job(run, session, outputs, ranks);
  if (job.is_spare()) return;

  const auto report = [&] {
    io::Summary summary = job.summary();
    summary.seconds->read += preparing;
    summary.seconds->total = whole.seconds();
    end_progress();
    return summary;
  };
  try {
    job.run(run, outputs, "solving", {});
  } catch (const Failure&) {
    if (arguments.json) fmt::print("{}\n", io::json_text(report()));
    throw;
  }
  if (arguments.json)
    fmt::print("{}\n", io::json_text(report()));
  else
    print_summary(report(), run, outputs.files.paths());
}

}  // namespace voltgrid::cli
