// The command line. Only this file knows the parser; each command's work is in the file of its name.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <memory>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/commands.hpp"
#include "cli/compare.hpp"
#include "cli/failure.hpp"
#include "cli/progress.hpp"
#include "grid/world.hpp"
#include "io/result/pending_files.hpp"
#include "io/run/schema.hpp"

namespace voltgrid::cli {
namespace {

using Words = std::vector<std::string>;

template <class Arguments>
struct Command {
  CLI::App& app;
  Arguments& arguments;
};

/// `run` is called with the arguments once they are all parsed.
template <class Arguments>
Command<Arguments> add_command(CLI::App& app, const char* name, const char* purpose,
                               void (*run)(const Arguments&), const std::string& examples) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* command = app.add_subcommand(name, purpose)->footer("Examples:\n" + examples);
  command->callback([arguments, run] { run(*arguments); });
  return {*command, *arguments};
}

/// For a command that has no work for more than one rank.
template <auto Run, class Arguments>
void on_first_rank(const Arguments& arguments) {
  if (grid::world().ranks.rank() == 0) Run(arguments);
}

void add_repeated(CLI::App& app, const char* name, Words& values, const char* form, const char* purpose) {
  app.add_option(name, values, purpose)->type_name(form)->allow_extra_args(false);
}

void add_settings(CLI::App& app, Words& settings) {
  add_repeated(app, "--set", settings, "KEY=VALUE", "Change any key of the run file");
}

void add_device(CLI::App& app, DeviceArguments& device, const Words& kokkos_flags) {
  device.kokkos_flags = kokkos_flags;
  app.add_option("--device", device.hardware.device, "The GPU to use, from 0")
      ->check(CLI::Range(0, 1023).description(""));
  app.add_option("--threads", device.hardware.threads, "The number of CPU threads")
      ->check(CLI::Range(1, 4096).description(""));
}

void add_solve(CLI::App& program, const Words& kokkos_flags) {
  const auto [app, to] =
      add_command(program, "solve", "Solve a run file or a picture of electrodes", solve,
                  "  voltgrid solve electrodes.png --voltage 1=100 --voltage 2,3=-50 --voltage rest=0\n"
                  "  voltgrid solve lens.json -o fine.h5 --set solver.tolerance=1e-10 --json");
  app.add_option("input", to.input, "A run file, or a picture with white electrodes on black")->required();
  app.add_option("-o,--output", to.output, "The result; the other outputs go beside it")
      ->type_name("FILE.h5");
  add_repeated(app, "--voltage", to.voltages, "BLOBS=VOLTS",
               "For a picture; with none, every blob is at 1 V");
  add_settings(app, to.settings);
  app.add_flag("--json", to.json, "Print the summary as JSON");
  add_device(app, to.device, kokkos_flags);
}

void add_inspect(CLI::App& program) {
  const auto [app, to] =
      add_command(program, "inspect", "Number a picture's blobs or colours, and start a run file",
                  on_first_rank<inspect, InspectArguments>,
                  "  voltgrid inspect drawing.png\n"
                  "  voltgrid inspect scan.jpg --invert --min-blob 20 -o scan.json");
  app.add_option("picture", to.picture, "A picture, a TIFF stack or an HDF5 volume")->required();
  app.add_option("-o,--output", to.run_file, "The run file to write; one that exists is kept")
      ->type_name("RUN.json");
  app.add_option("--as", to.reading, "By default, what suits the picture")
      ->check(CLI::IsMember({"blobs", "colors", "labels"}));
  app.add_flag_function(
      "--invert", [&blobs = to.blobs](std::int64_t count) { blobs.invert = count > 0; },
      "Black is metal; --invert=false confirms that white is");
  app.add_option("--min-blob", to.blobs.min_blob, "Leave out blobs of fewer pixels")
      ->check(CLI::Validator(CLI::PositiveNumber).description(""));
  app.add_option("--threshold", to.blobs.threshold, "Where white begins: a share below 1, or a grey value")
      ->check(CLI::Validator(CLI::PositiveNumber).description(""));
  app.add_option("--dataset", to.dataset, "The labels in an HDF5 file")->capture_default_str();
  app.add_option("--page", to.page, "The page of a stack to draw, from 0; by default the middle one");
}

void add_plot(CLI::App& program) {
  const auto [app, to] = add_command(program, "plot", "Draw a result's potential or field strength",
                                     on_first_rank<plot, PlotArguments>,
                                     "  voltgrid plot lens.h5 --field --log\n"
                                     "  voltgrid plot trap.h5 --slice y=0.5 --range -1 1 -o side.png");
  app.add_option("result", to.result, "A result file")->required();
  app.add_option("-o,--output", to.output, "By default NAME.potential.png or NAME.field.png")
      ->type_name("FILE.png");
  CLI::Option* field = app.add_flag("--field", to.field, "Draw the field strength");
  app.add_flag("--log", to.logarithmic, "On a logarithmic scale")->needs(field);
  app.add_option("--unit-potential", to.unit_potential, "Draw this electrode's unit potential")
      ->type_name("NAME")
      ->excludes(field);
  app.add_option("--slice", to.slice,
                 "In 3D: x, y or z, and a position in the run's unit; by default the middle of z")
      ->type_name("AXIS[=AT]");
  app.add_option("--range", to.range, "The ends of the colour bar")->expected(2)->allow_extra_args(false);
  app.add_option("--contours", to.contours, "At most about this many equipotentials; 0 for none")
      ->check(CLI::Range(0, 1000).description(""));
  app.add_option("--size", to.size, "The plot's longer side, in pixels")
      ->check(CLI::Range(200, 8000).description(""));
  app.add_option("--title", to.title, "In place of the file's name");
}

void add_sweep(CLI::App& program, const Words& kokkos_flags) {
  const auto [app, to] =
      add_command(program, "sweep", "Solve every combination under a run file's sweep", sweep,
                  "  voltgrid sweep lens.json -o study    (the same command resumes after an interruption)");
  app.add_option("run", to.run_file, "A run file with a sweep")->required();
  app.add_option("-o,--output", to.folder, "The folder for the results and summary.csv")
      ->type_name("DIR")
      ->required();
  add_settings(app, to.settings);
  app.add_flag("--pictures", to.pictures, "Draw each result too");
  add_device(app, to.device, kokkos_flags);
}

void add_line(CLI::App& program, const Words& kokkos_flags) {
  const auto [app, to] =
      add_command(program, "line", "Find a transmission line's impedance from its cross-section", line,
                  "  voltgrid line coax.bmp -d caff00=4.4\n"
                  "  voltgrid line microstrip_pair.json --json");
  app.add_option("input", to.input, "A 2D run file, or a drawing: red live, green ground, blue negative")
      ->required();
  add_repeated(app, "-d,--dielectric", to.dielectrics, "RRGGBB=Er", "A colour's relative permittivity");
  add_settings(app, to.settings);
  app.add_flag("--json", to.json, "Print the constants as JSON");
  add_device(app, to.device, kokkos_flags);
}

void add_compare(CLI::App& program) {
  const auto [app, to] = add_command(program, "compare", "Compare benchmark results from several devices",
                                     on_first_rank<compare, CompareArguments>,
                                     "  voltgrid compare bench/results/*.json mine.json\n"
                                     "  voltgrid compare new.json --baseline old.json");
  app.add_option("results", to.results, "The JSON output of voltgrid-bench, one file a device")->required();
  app.add_option("-o,--output", to.report, "The report; by default comparison.html")->type_name("FILE.html");
  app.add_flag("--all", to.every_size, "Print every size, not only the largest");
  CLI::Option* baseline =
      app.add_option("--baseline", to.baselines, "Fail if slower than this result of the same device")
          ->type_name("FILE.json")
          ->allow_extra_args(false);
  app.add_option("--tolerance", to.tolerance_percent, "The slowdown to allow on top of the noise")
      ->type_name("PERCENT")
      ->capture_default_str()
      ->needs(baseline);
}

void add_selftest(CLI::App& program, const Words& kokkos_flags) {
  const auto [app, to] = add_command(program, "selftest", "Check that the device computes right answers",
                                     selftest, "  voltgrid selftest --device 1");
  add_device(app, to, kokkos_flags);
}

void add_schema(CLI::App& program) {
  program.add_subcommand("schema", "Print the run file's JSON Schema")
      ->footer("Examples:\n  voltgrid schema > voltgrid.schema.json")
      ->callback([] { std::fwrite(io::schema_text().data(), 1, io::schema_text().size(), stdout); });
}

/// HDF5 takes and frees megabytes for every file. Handing them back to the system each time costs a sweep of
/// small grids more than its solves.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

void run(Words words) {
  const auto for_kokkos = [](const std::string& word) { return word.starts_with("--kokkos-"); };
  Words kokkos_flags;
  std::ranges::copy_if(words, std::back_inserter(kokkos_flags), for_kokkos);
  std::erase_if(words, for_kokkos);

  CLI::App program("Electrostatic potentials from pictures of electrodes.", "voltgrid");
  program.set_version_flag("--version", "voltgrid " VOLTGRID_VERSION);
  program.require_subcommand(0, 1);
  program.footer(
      "Examples:\n"
      "  voltgrid inspect electrodes.png\n"
      "  voltgrid solve electrodes.png --voltage 1=100 --voltage rest=0\n"
      "  voltgrid solve --help\n\n"
      "Exit status: 0 done, 2 bad input, 3 not converged, 1 anything else.");
  add_solve(program, kokkos_flags);
  add_inspect(program);
  add_plot(program);
  add_sweep(program, kokkos_flags);
  add_line(program, kokkos_flags);
  add_compare(program);
  add_selftest(program, kokkos_flags);
  add_schema(program);

  try {
    std::ranges::reverse(words);  // The parser takes them from the back.
    program.parse(words);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    const auto commands = program.get_subcommands();
    throw Failure(Status::BadInput, std::string(error.what()) + "\nSee voltgrid " +
                                        (commands.empty() ? "" : commands.front()->get_name() + ' ') +
                                        "--help.");
  }
  if (program.get_subcommands().empty())
    throw Failure(Status::BadInput, "name a command\n\n" + program.help());
}

}  // namespace
}  // namespace voltgrid::cli

int main(int argc, char** argv) {
  using namespace voltgrid;
  // Every rank learns the same, and the first says it.
  if (grid::world().ranks.rank() != 0 && std::freopen("/dev/null", "w", stdout) == nullptr)
    std::fclose(stdout);
  io::clean_up_on_signals();
  cli::keep_freed_memory();
  cli::Failure failure(cli::Status::Done, "");
  try {
    cli::run({argv + 1, argv + argc});
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw std::runtime_error("cannot write to standard output");
  } catch (const std::exception& error) {
    failure = cli::as_failure(error);
    std::fflush(stdout);
  }
  return grid::leave_world(static_cast<int>(failure.status()), [&] { cli::complain(failure.what()); });
}
