#include "physics/experiment.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

#include "voltgrid/error.hpp"

namespace voltgrid::physics {
namespace {

Excitation excitation_of(const Model& model, const Problem& problem) {
  const Medium& medium = model.medium;
  Excitation excitation{std::vector<double>(model.conductors())};
  for (int i = 0; i < medium.electrodes; ++i)
    excitation.amounts[i + 1] = problem.electrodes[i].charge.value_or(problem.electrodes[i].voltage);
  for (int face = 0; face < 6; ++face) {
    if (medium.sides[face] != Side::Kind::Fixed) continue;
    // Beside open sides, a fixed one reaches to infinity.
    excitation.amounts[medium.side_conductor(face)] = excitation.amounts[medium.infinity()] =
        problem.sides[face].voltage;
  }
  return excitation;
}

bool exists(const Medium& medium, int conductor) {
  if (conductor <= medium.electrodes) return conductor > 0;
  if (conductor == medium.infinity()) return std::ranges::count(medium.sides, Side::Kind::Open) > 0;
  return medium.sides[conductor - medium.side_conductor(0)] == Side::Kind::Fixed;
}

}  // namespace

Experiment::Experiment(const Problem& problem, const SolverOptions& options, const grid::Space& space)
    : workspace(space, grid::sharing(problem.domain.cells, problem.ranks)),
      model(workspace, problem),
      given(excitation_of(model, problem)),
      surfaces_(model),
      floating_(model, surfaces_, problem),
      solver_(workspace, system_with_contrast(), options) {
  model.paint();
  space_charge_.emplace(model, problem);
  place_far_field(model, space_charge_->sources());
  floating_.mark_bridges();
  model.assemble();
  check_shapes_are_felt(model, problem);
  attach(true);
  check_floating();
}

const solver::System& Experiment::system_with_contrast() {
  model.system.contrast *= floating_.contrast();
  return model.system;
}

void Experiment::set_up() {
  model.paint();
  floating_.mark_bridges();
  model.assemble();
  has_surfaces_ = false;
  attach(true);
}

Surfaces& Experiment::surfaces() {
  if (!std::exchange(has_surfaces_, true)) surfaces_.collect();
  return surfaces_;
}

void Experiment::attach(bool electrodes_float) {
  if (floating_.exists()) surfaces();
  floating_.attach(electrodes_float);
  electrodes_float_ = electrodes_float;
  model.system.singular = true;
  for (int i = 1; i < model.conductors(); ++i) {
    const bool is_linked = !floating_.exists() || surfaces_.conductance(i) != 0;
    if (exists(model.medium, i) && is_linked && !floating_.floats(i)) model.system.singular = false;
  }
  solver_.set_up();
}

void Experiment::check_floating() {
  if (!floating_.has_bodies()) return;
  for (int i = 1; i <= model.medium.electrodes; ++i)
    if (floating_.floats(i) && surfaces_.conductance(i) == 0)
      throw InputError(
          "the floating electrode \"" + model.names[i] +
          "\" has no surface in the domain, so its voltage is undefined: give it a voltage instead");
  for (const auto& [first, second, place] : surfaces_.meetings())
    if (floating_.floats(first) || floating_.floats(second))
      throw InputError("a floating conductor cannot touch another, but \"" + model.names[first] +
                       "\" and \"" + model.names[second] + "\" meet at " +
                       in_words(place, model.layout().dimensions) +
                       ": make them one electrode, or leave a gap of more than a cell");
}

Convergence Experiment::solve(const Excitation& excitation, const Progress& progress, double tolerance,
                              double guess_error) {
  if (floating_.has_bodies() && excitation.electrodes_float != electrodes_float_)
    attach(excitation.electrodes_float);

  solver::Drive drive;
  drive.sources = excitation.space_charge ? space_charge_->sources() : nullptr;
  drive.guess_error = guess_error;
  constexpr double infinite = std::numeric_limits<double>::infinity();
  double low = infinite, high = -infinite, net_charge = 0;
  std::vector<double> voltages(model.conductors()), charges(model.conductors());
  for (int i = 1; i < model.conductors(); ++i) {
    if (floating_.floats(i)) {
      charges[i] = excitation.amounts[i] / model.medium.mesh.farads();
      net_charge += charges[i];
      drive.outside_norm = std::hypot(drive.outside_norm, charges[i]);
    } else if (exists(model.medium, i)) {
      voltages[i] = excitation.amounts[i];
      low = std::min(low, voltages[i]);
      high = std::max(high, voltages[i]);
    }
    if (i == model.medium.electrodes) std::tie(drive.low, drive.high) = std::pair(low, high);
  }
  if (model.system.singular) space_charge_->neutralise(net_charge, drive.outside_norm);
  drive.start = low <= high ? std::clamp(0.0, low, high) : 0;
  drive.exact = low >= high && drive.sources == nullptr && drive.outside_norm == 0;

  workspace.copy_in(model.voltages, voltages.data(), voltages.size() * sizeof(double));
  floating_.set_charges(charges);
  model.apply(model.voltages);
  return solver_.solve(drive, progress, tolerance);
}

std::string in_words(const Point& place, int dimensions) {
  std::ostringstream text;
  for (int axis = 0; axis < dimensions; ++axis) text << (axis == 0 ? "(" : ", ") << place[axis];
  return text.str() + ") m";
}

}  // namespace voltgrid::physics
