#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/failure.hpp"
#include "cli/line_drawing.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "cli/session.hpp"
#include "grid/world.hpp"
#include "voltgrid/simulation.hpp"

// Quasi-TEM: dielectrics do not change the inductance, so L = 1 / (c² C0) with C0 the capacitance in vacuum.
namespace voltgrid::cli {
namespace {

constexpr double speed_of_light = 299792458;

/// Per conductor and metre, in SI units.
struct Mode {
  double capacitance = 0, vacuum_capacitance = 0;

  [[nodiscard]] double inductance() const {
    return 1 / (speed_of_light * speed_of_light * vacuum_capacitance);
  }
  [[nodiscard]] double impedance() const { return std::sqrt(inductance() / capacitance); }
  [[nodiscard]] double effective_permittivity() const { return capacitance / vacuum_capacitance; }
  [[nodiscard]] double velocity() const { return speed_of_light / std::sqrt(effective_permittivity()); }
};

/// Checks that the problem is a line, and returns its one or two signal conductors.
std::vector<std::size_t> signal_conductors(const Problem& problem) {
  if (problem.domain.dimensions != 2 || problem.domain.axisymmetric)
    throw InputError("a line is given by its cross-section, so the grid must be 2D and Cartesian");
  if (!problem.charge_density.empty() || !problem.charged_shapes.empty())
    throw InputError("a line has no space charge; take `charges` out (--set charges=null)");

  bool grounded = false;
  for (int side = 0; side < 4; ++side) {
    if (problem.sides[side].kind != Side::Kind::Fixed) continue;
    if (problem.sides[side].voltage != 0)
      throw InputError(
          fmt::format("the side {} is not at 0 V; draw signal conductors as electrodes", side_names[side]));
    grounded = true;
  }
  std::vector<std::size_t> signals;
  for (std::size_t e = 0; e < problem.electrodes.size(); ++e) {
    const Electrode& electrode = problem.electrodes[e];
    if (electrode.charge.value_or(0) != 0)
      throw InputError("the floating conductor " + electrode.name + " of a line must have a charge of 0");
    if (electrode.charge) continue;
    if (electrode.voltage == 0)
      grounded = true;
    else
      signals.push_back(e);
  }
  if (signals.empty()) throw InputError("the line has no live conductor: give one a voltage other than 0");
  if (!grounded) throw InputError("the line has no ground: put an electrode at 0 V, or ground a side");
  if (signals.size() > 2)
    throw InputError(
        fmt::format("{} conductors are not at 0 V, and a line has one or two; for more, solve with "
                    "output.capacitance",
                    signals.size()));
  return signals;
}

/// For each mode, the signal conductors' charge per volt, averaged over them. Of a pair, odd comes first.
std::vector<double> capacitances(const Problem& problem, const io::Run& run,
                                 const std::vector<std::size_t>& signals) {
  const Matrix drives = signals.size() == 1 ? Matrix{{1.0}} : Matrix{{1.0, -1.0}, {1.0, 1.0}};
  Simulation simulation(problem, run.solver);
  std::vector<double> result;
  for (const std::vector<double>& volts : drives) {
    for (std::size_t s = 0; s < signals.size(); ++s) simulation.set_electrode(signals[s], volts[s]);
    require_success(simulation.solve(solve_progress("solving")), run.solver, "the solve");
    const Measurements measured = simulation.measure();
    if (!measured.contacts.empty())
      throw InputError("the line is shorted: " +
                       contact_text(measured.contacts.front(), problem.domain, run.length_unit));
    double sum = 0;
    for (std::size_t s = 0; s < signals.size(); ++s) {
      const double charge = measured.electrodes[signals[s]].charge.value() * volts[s];
      if (charge == 0)
        throw InputError("the line is shorted: no field leaves " + problem.electrodes[signals[s]].name);
      sum += charge;
    }
    result.push_back(sum / static_cast<double>(signals.size()));
  }
  return result;
}

std::vector<Mode> solve_modes(Problem& problem, const io::Run& run, const std::vector<std::size_t>& signals) {
  const std::vector<double> filled = capacitances(problem, run, signals);
  const bool in_vacuum = problem.dielectrics.empty();
  const auto last_metal = static_cast<Region>(problem.electrodes.size());
  for (Region& region : problem.regions) region = region > last_metal ? 0 : region;
  problem.dielectrics.clear();
  const std::vector<double> empty = in_vacuum ? filled : capacitances(problem, run, signals);

  std::vector<Mode> modes;
  for (std::size_t m = 0; m < filled.size(); ++m) {
    // Far below that of any real line, and above a solve's error.
    if (!(empty[m] > 1e-6 * vacuum_permittivity && filled[m] > 0))
      throw InputError("the line has no return path: no field reaches the ground from its signal conductors");
    modes.push_back({filled[m], empty[m]});
  }
  return modes;
}

struct Constant {
  const char *key, *unit;
  double (*of)(const Mode&);
};
constexpr std::array<Constant, 5> constants{
    {{"impedance", " (ohm)", [](const Mode& mode) { return mode.impedance(); }},
     {"capacitance", " (F/m)", [](const Mode& mode) { return mode.capacitance; }},
     {"inductance", " (H/m)", [](const Mode& mode) { return mode.inductance(); }},
     {"velocity", " (m/s)", [](const Mode& mode) { return mode.velocity(); }},
     {"effective_permittivity", "", [](const Mode& mode) { return mode.effective_permittivity(); }}}};

double differential_impedance(const std::vector<Mode>& pair) { return 2 * pair[0].impedance(); }
double common_impedance(const std::vector<Mode>& pair) { return pair[1].impedance() / 2; }

void print_json(const std::vector<Mode>& modes) {
  const bool pair = modes.size() == 2;
  std::vector<std::string> members;
  for (const Constant& constant : constants)
    for (std::size_t m = 0; m < modes.size(); ++m)
      members.push_back(fmt::format(R"("{}{}":{})", constant.key, pair ? std::array{"_odd", "_even"}[m] : "",
                                    constant.of(modes[m])));
  if (pair)
    members.push_back(fmt::format(R"("impedance_differential":{},"impedance_common":{})",
                                  differential_impedance(modes), common_impedance(modes)));
  fmt::print("{{{}}}\n", fmt::join(members, ","));
}

void print_modes(const std::vector<Mode>& modes) {
  std::vector<std::vector<std::string>> rows;
  if (modes.size() == 2) rows.push_back({"mode", "odd", "even"});
  for (const Constant& constant : constants) {
    rows.push_back({std::string(constant.key) + constant.unit});
    std::ranges::replace(rows.back().front(), '_', ' ');
    for (const Mode& mode : modes) rows.back().push_back(fmt::format("{:.6g}", constant.of(mode)));
  }
  print_table(rows);
  if (modes.size() == 2)
    fmt::print("\nDifferential impedance {:.6g} ohm, common-mode impedance {:.6g} ohm\n",
               differential_impedance(modes), common_impedance(modes));
}

io::Run read_run(const LineArguments& arguments) {
  io::Document document = io::Document::read(arguments.input);
  if (!arguments.dielectrics.empty())
    throw InputError("-d goes with a drawing; for a run file, use --set dielectrics.NAME.permittivity=Er");
  for (const std::string& setting : arguments.settings) document.set(setting);
  return io::validate(document);
}

}  // namespace

void line(const LineArguments& arguments) {
  const bool drawing = io::is_picture(arguments.input);
  if (drawing && !arguments.settings.empty()) throw InputError("--set goes with a run file, not a drawing");
  io::Run run = drawing ? io::Run{} : read_run(arguments);
  const Session session(arguments.device, run.execution);
  const Ranks& ranks = grid::world().ranks;
  const auto admit = [&](const Domain& domain) { session.admit(domain, run.solver, ranks); };
  io::BuiltProblem built = drawing ? read_line_drawing(arguments.input, arguments.dielectrics, admit)
                                   : io::build_problem(run, admit, ranks);
  if (drawing) {
    built.problem = share_of(std::move(built.problem), ranks);
    run.length_unit.name = "pixels from the lower left";
  }

  const std::vector<std::size_t> signals = signal_conductors(built.problem);
  const std::vector<Mode> modes = solve_modes(built.problem, run, signals);
  end_progress();
  if (arguments.json) return print_json(modes);

  if (drawing)
    print_item("Drawing",
               io::size_text({2, built.problem.domain.cells}) + " pixels, inside an insulating border");
  else
    print_domain(built.problem.domain, run);
  for (const auto* notes : {&run.notes, &built.notes})
    for (const std::string& note : *notes) print_item("Note", note);
  for (const std::size_t signal : signals) print_item("Signal", built.problem.electrodes[signal].name);
  print_modes(modes);
}

}  // namespace voltgrid::cli
