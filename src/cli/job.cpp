#include "cli/job.hpp"

#include <fmt/format.h>

#include <cmath>
#include <future>

#include "cli/failure.hpp"
#include "cli/progress.hpp"
#include "grid/division.hpp"
#include "grid/messages.hpp"
#include "io/geometry/build_problem.hpp"
#include "io/hdf5/hdf5.hpp"
#include "io/plot/field_plot.hpp"
#include "io/result/csv.hpp"
#include "io/result/gathered_fields.hpp"

namespace voltgrid::cli {
namespace {

std::vector<Point> probe_points(const io::Output& output) {
  std::vector<Point> points;
  for (const io::Probe& probe : output.probes)
    points.insert(points.end(), probe.points.begin(), probe.points.end());
  return points;
}

/// Reads the fields now; draws and encodes on another thread, while the result file is written.
std::future<std::string> start_picture(const io::Fields& fields, const io::Run& run, const Ranks& ranks) {
  plot::PlotOptions options;
  options.title = run.output.file.stem().string();
  options.length_unit = run.length_unit;
  plot::FieldPlot picture(io::gathered(fields, ranks), options);
  if (ranks.rank() != 0) return {};
  return std::async(std::launch::async | std::launch::deferred,
                    [picture = std::move(picture)] { return picture.draw().canvas.png(); });
}

}  // namespace

Job::Job(const io::Run& run, const Session& session, const Outputs& outputs, const Ranks& ranks) {
  const auto admit = [&](const Domain& domain) {
    session.admit(domain, run.solver, ranks);
    if (outputs.result != nullptr)
      outputs.result->require_space(io::result_bytes(domain, run.output, run.electrodes.size()));
  };
  const io::BuiltProblem built = io::build_problem(run, admit, ranks);
  ranks_ = grid::sharing(built.problem.domain.cells, ranks);
  if (ranks.rank() >= ranks_.size()) return;
  show_progress("setting up");
  simulation_.emplace(built.problem, run.solver);

  summary_.ranks = ranks_.size();
  summary_.domain = built.problem.domain;
  for (const Electrode& electrode : built.problem.electrodes) summary_.electrodes.push_back(electrode.name);
  for (const Dielectric& dielectric : built.problem.dielectrics)
    summary_.dielectrics.push_back(dielectric.name);
  summary_.device = session.device();
  summary_.notes = run.notes;
  summary_.notes.insert(summary_.notes.end(), built.notes.begin(), built.notes.end());
  if (ranks_.size() < ranks.size())
    summary_.notes.push_back(
        fmt::format("The grid is too thin to give {} ranks two rows each, so one solved it.", ranks.size()));
  seconds_.startup = session.startup_seconds();
  seconds_.setup = simulation_->setup_seconds();
  seconds_.read = watch_.lap() - seconds_.setup;
}

void Job::adopt(const io::Run& run, std::span<const std::size_t> electrodes) {
  seconds_ = {};
  watch_.lap();
  for (const std::size_t index : electrodes) {
    const io::ElectrodeEntry& electrode = run.electrodes[index];
    simulation_->set_electrode(index, electrode.charge.value_or(electrode.voltage));
  }
}

void Job::prepare_to_superpose(std::span<const std::size_t> electrodes) {
  simulation_->keep_responses(electrodes, solve_progress("solving for each swept electrode"));
  seconds_.setup += watch_.lap();
}

io::Summary Job::summary() const {
  io::Summary summary = summary_;
  summary.seconds = seconds_;
  return summary;
}

io::Fields Job::fields() {
  Simulation* simulation = &*simulation_;
  return {summary_.domain,
          summary_.electrodes.size(),
          summary_.dielectrics.size(),
          std::bind_front(&Simulation::read_potential, simulation),
          std::bind_front(&Simulation::read_field, simulation),
          std::bind_front(&Simulation::read_regions, simulation)};
}

void Job::count_memory() {
  summary_.memory_bytes =
      static_cast<std::size_t>(grid::sum_over(ranks_, static_cast<double>(simulation_->memory_bytes())));
}

void Job::solve(const io::Run& run, const std::string& activity) {
  summary_.measurements.reset();
  summary_.convergence = simulation_->solve(solve_progress(activity));
  count_memory();
  seconds_.solve += watch_.lap();
  require_success(summary_.convergence, run.solver, "the solve");

  const Measurements measured = simulation_->measure();
  if (!std::isfinite(measured.max_field) || !std::isfinite(measured.energy.value_or(0)))
    throw InputError(
        "the field or its energy is too large for double precision; check voltages, charges and sizes");
  summary_.measurements = measured;
}

void Job::solve_units(const io::Run& run, io::ResultWriter& writer, const std::string& activity) {
  const std::size_t count = summary_.electrodes.size();
  std::size_t solved = 0;
  const Progress progress = [&](std::int64_t iteration, double residual) {
    solve_progress(fmt::format("{}, electrode {} of {} at 1 V", activity, solved + 1, count))(iteration,
                                                                                              residual);
  };
  const auto use = [&](std::size_t electrode, const Convergence& convergence) {
    seconds_.solve += watch_.lap();
    if (!succeeded(convergence)) summary_.convergence = convergence;
    require_success(convergence, run.solver, "the solve with " + summary_.electrodes[electrode] + " at 1 V");
    if (run.output.unit_potentials) writer.write_unit_potential(electrode, fields().potential);
    seconds_.write += watch_.lap();
    ++solved;
  };

  seconds_.write += watch_.lap();
  // Voltages do not change a capacitance, so an earlier run's holds.
  if (run.output.capacitance && !summary_.capacitance)
    summary_.capacitance = simulation_->capacitance(use, progress);
  else if (run.output.unit_potentials)
    for (std::size_t electrode = 0; electrode < count; ++electrode)
      use(electrode, simulation_->solve_unit(electrode, progress));
}

void Job::run(const io::Run& run, Outputs& outputs, const std::string& activity, const Record& record) {
  solve(run, activity);
  show_progress(activity + ": writing");
  if (!run.output.probes.empty()) {
    const std::vector<Sample> samples = simulation_->probe(probe_points(run.output));
    if (outputs.probes != nullptr)
      outputs.probes->write(io::probes_csv(run.output.probes, samples, summary_.domain.dimensions));
  }
  std::future<std::string> picture;
  if (run.output.picture) picture = start_picture(fields(), run, ranks_);

  try {
    io::ResultWriter writer(outputs.result != nullptr ? outputs.result->temporary() : "", summary_,
                            {VOLTGRID_VERSION, run.text, run.length_unit, record.inputs_checksum}, run.output,
                            ranks_);
    writer.write_fields(fields());
    solve_units(run, writer, activity);
    count_memory();
    writer.finish(record.times ? summary() : summary_);
  } catch (const hdf5::Error& error) {
    throw std::runtime_error(run.output.file.string() + ": " + error.what());
  }

  if (outputs.maxwell != nullptr) {
    outputs.maxwell->write(io::matrix_csv(summary_.electrodes, summary_.capacitance->maxwell));
    outputs.mutual->write(io::matrix_csv(summary_.electrodes, summary_.capacitance->mutual));
  }
  if (outputs.picture != nullptr) outputs.picture->write(picture.get());
  outputs.files.commit();
  seconds_.write += watch_.lap();
}

}  // namespace voltgrid::cli
