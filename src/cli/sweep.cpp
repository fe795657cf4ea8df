#include "io/run/sweep.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "cli/commands.hpp"
#include "cli/failure.hpp"
#include "cli/job.hpp"
#include "cli/outcome.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "grid/messages.hpp"
#include "grid/world.hpp"
#include "io/result/result_reader.hpp"
#include "io/result/sweep_table.hpp"

namespace voltgrid::cli {
namespace {

namespace fs = std::filesystem;

std::string checksum_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> block(1 << 20);
  std::uint32_t crc = 0;
  std::streamsize size = 0;
  for (; file.read(block.data(), std::ssize(block)).gcount() > 0; size += file.gcount())
    crc = libdeflate_crc32(crc, block.data(), file.gcount());
  return fmt::format("{}:{:08x};", size, crc);
}

const char* status_text(Status status) {
  if (status == Status::BadInput) return "bad input";
  return status == Status::NotConverged ? "not converged" : "failed";
}

/// Each of several ranks solves its share of the points alone. The first keeps the table.
class SweepRunner {
 public:
  SweepRunner(const SweepArguments& arguments, const io::Document& document)
      : arguments_(arguments), run_file_(document.file()), sweep_(document), table_(sweep_) {}

  void run() {
    const Ranks& ranks = grid::world().ranks;
    const bool is_first = ranks.rank() == 0;
    const auto to_solve = grid::from_first(ranks, is_first ? prepare() : std::vector<std::size_t>{});
    const std::size_t kept = done_;

    std::vector<Outcome> for_first;
    for (std::size_t i = ranks.rank(); i < to_solve.size(); i += ranks.size()) {
      Outcome outcome = solve(to_solve[i]);
      if (is_first) {
        record(outcome);
        save_table_now_and_then();
      } else {
        for_first.push_back(std::move(outcome));
      }
    }
    for_first = joined(ranks, for_first);
    if (!is_first) return;
    for (const Outcome& outcome : for_first) record(outcome);
    save_table();
    report(kept);
  }

 private:
  [[nodiscard]] fs::path table_path() const { return fs::path(arguments_.folder) / "summary.csv"; }

  [[nodiscard]] std::vector<fs::path> inputs() const {
    std::vector<fs::path> files{run_file_};
    for (const auto& [file, checksum] : checksums_) files.push_back(file);
    return files;
  }

  [[nodiscard]] io::Run run_of(std::size_t point) const {
    io::Run run = io::validate(sweep_.document(point));
    const std::size_t digits = std::max<std::size_t>(4, std::to_string(sweep_.size()).size());
    run.output.file = fs::path(arguments_.folder) / fmt::format("run-{:0{}}.h5", point + 1, digits);
    const bool draw = arguments_.pictures || (run.output.picture && !run.output.picture_is_default);
    run.output.picture = draw ? std::optional(beside(run.output.file, ".result.png")) : std::nullopt;
    return run;
  }

  /// The run's own text stands for the run file, whose other points may have changed.
  std::string inputs_checksum(const io::Run& run) {
    std::string text;
    for (const fs::path& input : run.inputs) {
      if (input == run_file_) continue;
      if (!checksums_.contains(input)) checksums_[input] = checksum_of(input);
      text += checksums_[input];
    }
    return text;
  }

  /// Keeps an earlier result only if this version made it from the same settings and the same input files.
  bool resume(std::size_t point, const io::Run& run) {
    const std::string checksum = inputs_checksum(run);
    try {
      if (!all_written(run.output)) return false;
      const io::StoredResult stored = io::read_result(run.output.file);
      const io::Provenance& made = stored.provenance;
      if (made.run != run.text || made.inputs_checksum != checksum || made.version != VOLTGRID_VERSION)
        return false;
      record({point, Status::Done, stored.summary, run.output.file.filename()});
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

  /// Returns the points that are valid and have no result yet.
  std::vector<std::size_t> prepare() {
    std::vector<std::size_t> to_solve;
    std::vector<Outcome> invalid;
    for (std::size_t point = 0; point < sweep_.size(); ++point) {
      show_progress(fmt::format("checking run {} of {}", point + 1, sweep_.size()));
      try {
        if (!resume(point, run_of(point))) to_solve.push_back(point);
      } catch (const InputError& error) {
        invalid.push_back({point, Status::BadInput, "", error.what()});
      }
    }
    if (invalid.size() == sweep_.size()) throw InputError(invalid.front().remark);
    for (const Outcome& outcome : invalid) record(outcome);

    if (std::error_code error; !fs::create_directories(arguments_.folder, error) && error)
      throw InputError("cannot make the folder " + arguments_.folder + ": " + error.message());
    io::PendingFiles(inputs()).add(table_path());  // Finds an unwritable table before any solve.
    since_saved_.lap();
    return to_solve;
  }

  void prepare_job(const io::Run& run, const Outputs& outputs) {
    const auto& electrodes = sweep_.only_electrodes();
    if (job_ && electrodes) return job_->adopt(run, *electrodes);
    job_.emplace(run, *session_, outputs);
    // Superposing starts with a solve for each swept electrode and one for the rest. The whole sweep's size
    // decides, so that a resumed sweep gives the same bits.
    if (electrodes && !run.solver.iterations && sweep_.size() > 2 * (electrodes->size() + 1))
      job_->prepare_to_superpose(*electrodes);
  }

  Outcome solve(std::size_t point) {
    const io::Run run = run_of(point);
    if (!session_) session_.emplace(arguments_.device, run.execution);
    Outcome outcome{point, Status::Done, "", run.output.file.filename()};
    try {
      Outputs outputs(run);
      spare_foreign_file(run.output.file);
      prepare_job(run, outputs);
      job_->run(run, outputs, fmt::format("run {} of {}", point + 1, sweep_.size()),
                {inputs_checksum(run), true});
    } catch (const std::exception& error) {
      const Failure failure = as_failure(error);
      outcome = {point, failure.status(), "", failure.what()};
    }
    if (outcome.status == Status::Done || outcome.status == Status::NotConverged)
      outcome.summary = io::json_text(job_->summary());
    if (outcome.status == Status::Failed) job_.reset();
    if (job_ && notes_.empty()) notes_ = job_->summary().notes;
    return outcome;
  }

  void record(const Outcome& outcome) {
    const auto& [point, status, summary, remark] = outcome;
    if (!summary.empty()) table_.set_figures(point, summary);
    if (status == Status::Done) {
      table_.set_done(point, remark);
      ++done_;
      return;
    }
    table_.set_failed(point, status_text(status), remark);
    if (std::exchange(last_complaint_, remark) != remark)
      complain(fmt::format("run {}: {}", point + 1, remark));
    status_ = status_ == Status::Done ? status : std::min(status_, status);
  }

  void save_table_now_and_then() {
    if (since_saved_.seconds() < save_every_) return;
    since_saved_.lap();
    save_table();
    save_every_ = std::max(save_every_, 50 * since_saved_.lap());
  }

  /// A sweep that has achieved nothing leaves an earlier table as it was.
  void save_table() {
    if (done_ == 0 && !table_saved_ && fs::exists(table_path())) return;
    io::PendingFiles files(inputs());
    files.add(table_path()).write(table_.csv());
    files.commit();
    table_saved_ = true;
  }

  void report(std::size_t kept) const {
    end_progress();
    for (const std::string& note : notes_) print_item("Note", note);
    const std::size_t failed = sweep_.size() - done_;
    print_item("Runs", fmt::format("{} solved, {} kept from before, {} failed", done_ - kept, kept, failed));
    if (table_saved_) print_item("Wrote", table_path().string());
    if (failed > 0) throw Failure(status_, fmt::format("{} of {} runs failed", failed, sweep_.size()));
  }

  const SweepArguments& arguments_;
  fs::path run_file_;
  io::Sweep sweep_;
  io::SweepTable table_;
  std::map<fs::path, std::string> checksums_;
  std::optional<Session> session_;
  std::optional<Job> job_;
  std::vector<std::string> notes_;
  std::string last_complaint_;
  std::size_t done_ = 0;
  Status status_ = Status::Done;
  bool table_saved_ = false;
  Stopwatch since_saved_;
  double save_every_ = 2;
};

}  // namespace

void sweep(const SweepArguments& arguments) {
  io::Document document = io::Document::read(arguments.run_file);
  for (const std::string& setting : arguments.settings) document.set(setting);
  SweepRunner(arguments, document).run();
}

}  // namespace voltgrid::cli
