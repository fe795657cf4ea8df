// A libFuzzer harness for the run-file reader, the geometry builder and tiny solves; see docs/building.md.
// An input is a run file, then after each byte 1 a --set argument, then after a byte 2 the picture "p".

#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>

#include "io/geometry/build_problem.hpp"
#include "io/run/sweep.hpp"
#include "voltgrid/simulation.hpp"

namespace {

using namespace voltgrid;
namespace fs = std::filesystem;

struct Scratch {
  fs::path folder = fs::temp_directory_path() / ("voltgrid-fuzz-" + std::to_string(getpid()));
  Scratch() { fs::create_directory(folder); }
  ~Scratch() { fs::remove_all(folder); }
};

void solve(const Problem& problem, SolverOptions options) {
  static int argc = 0;
  static const grid::Runtime runtime(argc, nullptr, {{}, 1});
  options.iterations.reset();
  options.max_iterations = 30;
  Simulation simulation(problem, options);
  if (!simulation.solve().converged) return;
  std::vector<double> potential(problem.domain.cell_count());
  simulation.read_potential({0, problem.domain.cells.at(problem.domain.dimensions - 1)}, potential);
  if (!std::ranges::all_of(potential, [](double volts) { return std::isfinite(volts); })) std::abort();
}

void build(const io::Document& document) {
  const io::Run run = io::validate(document);
  // Only the harness's own picture is ever opened.
  for (const fs::path& input : run.inputs)
    if (input != document.file() && input != document.file().parent_path() / "p") return;
  const auto admit = [](const Domain& domain) {
    if (domain.cell_count() > 1 << 14) throw InputError("too large to fuzz");
  };
  const Problem problem = io::build_problem(run, admit).problem;
  for (const Region region : problem.regions)
    if (region > problem.electrodes.size() + problem.dielectrics.size()) std::abort();
  if (!problem.regions.empty() && std::ssize(problem.regions) != problem.domain.cell_count()) std::abort();
  if (problem.domain.cell_count() <= 2000) solve(problem, run.solver);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Scratch scratch;
  std::string_view text(reinterpret_cast<const char*>(data), size);
  const auto take = [&](char end) {
    const std::string_view part = text.substr(0, text.find(end));
    text.remove_prefix(std::min(text.size(), part.size() + 1));
    return part;
  };
  const std::string_view arguments = take('\2');
  std::ofstream(scratch.folder / "p", std::ios::binary) << text;
  text = arguments;
  try {
    auto document = io::Document::parse(take('\1'), scratch.folder / "run.json");
    while (!text.empty()) document.set(take('\1'));
    build(document);
    const io::Sweep sweep(document);
    build(sweep.document(sweep.size() - 1));
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
