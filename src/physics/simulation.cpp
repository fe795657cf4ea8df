#include "voltgrid/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "grid/device.hpp"
#include "grid/host_memory.hpp"
#include "physics/check.hpp"
#include "physics/fields.hpp"
#include "physics/simulation_state.hpp"
#include "solver/equations.hpp"

namespace voltgrid {

using physics::Excitation;

std::unique_ptr<Simulation::State> Simulation::State::make(const grid::Space& space, const Problem& problem,
                                                           const SolverOptions& options) {
  physics::check(problem);
  physics::check(options);
  if (const std::size_t need = memory_floor(problem.domain, options, problem.ranks);
      need > (std::size_t{32} << 20))
    grid::require_memory("this problem", need, grid::free_device_memory(), grid::device_info().name);
  std::unique_ptr<State> state;
  const double seconds =
      as_region(space, "voltgrid::set_up", [&] { state = std::make_unique<State>(space, problem, options); });
  state->setup_seconds = seconds;
  return state;
}

Convergence Simulation::State::run(const Excitation& excitation, const Progress& progress, double tolerance,
                                   double guess_error) {
  Convergence result;
  has_potential = false;
  region("voltgrid::solve", [&] { result = solve(excitation, progress, tolerance, guess_error); });
  has_potential = true;
  return result;
}

double Simulation::State::superpose() {
  double error = 0;
  for (const Response& response : responses) {
    const double amount = response.conductor == 0 ? 1 : given.amounts[response.conductor];
    solver::combine(workspace.space, model.layout(), solution(), response.conductor == 0 ? 0 : 1,
                    response.potential, amount);
    error += std::abs(amount) * response.error;
  }
  return error;
}

int Simulation::State::conductor_of(std::size_t electrode) const {
  if (electrode >= static_cast<std::size_t>(model.medium.electrodes))
    throw InputError("there is no electrode with index " + std::to_string(electrode));
  return static_cast<int>(electrode) + 1;
}

Simulation::Simulation(const Problem& problem, const SolverOptions& options)
    : state_(State::make({}, problem, options)) {}
Simulation::Simulation(std::unique_ptr<State> state) : state_(std::move(state)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

std::size_t Simulation::memory_floor(const Domain& domain, const SolverOptions& options, const Ranks& ranks) {
  physics::check(domain);
  const std::array<int, 3> cells = block_of(domain.cells, ranks).cells;
  // The labels, the solution, four arrays on the finest level, and three on each of the others.
  const double real = options.precision == Precision::Double || options.method == Method::Cg ? 8 : 4;
  const double coarse_share = domain.dimensions == 2 ? 1.0 / 3 : 1.0 / 7;
  const double more = options.method == Method::Multigrid ? 0 : options.method == Method::Jacobi ? 16 : 8;
  const double padded =
      (cells[0] + 1.0 * grid::run_length) * (cells[1] + 2.0) * (domain.dimensions == 3 ? cells[2] + 2.0 : 1);
  return static_cast<std::size_t>(std::min(padded * (2 + 8 + real * (4 + 3 * coarse_share) + more), 1e19));
}

void Simulation::set_up() {
  state_->setup_seconds = state_->region("voltgrid::set_up", [&] { state_->set_up(); });
}

double Simulation::setup_seconds() const { return state_->setup_seconds; }

std::size_t Simulation::memory_bytes() const { return state_->workspace.bytes(); }

void Simulation::set_electrode(std::size_t index, double voltage_or_charge) {
  const int conductor = state_->conductor_of(index);
  physics::check_amount(voltage_or_charge,
                        "the voltage or charge of \"" + state_->model.names[conductor] + '"');
  if (std::exchange(state_->given.amounts[conductor], voltage_or_charge) == voltage_or_charge) return;
  if (std::ranges::count(state_->responses, conductor, &State::Response::conductor) == 0)
    state_->responses.clear();
}

Convergence Simulation::solve(const Progress& progress) {
  const double guess_error = state_->responses.empty() ? -1 : state_->superpose();
  return state_->run(state_->given, progress, state_->options.tolerance, guess_error);
}

Convergence Simulation::solve_from_latest(const Progress& progress) {
  return state_->run(state_->given, progress, state_->options.tolerance,
                     state_->has_potential ? HUGE_VAL : -1);
}

bool Simulation::keep_responses(std::span<const std::size_t> electrodes, const Progress& progress) {
  State& state = *state_;
  state.responses.clear();
  std::vector<int> conductors{0};
  Excitation background = state.given;
  for (const std::size_t electrode : electrodes) {
    if (std::ranges::count(conductors, state.conductor_of(electrode)) > 0) continue;
    conductors.push_back(state.conductor_of(electrode));
    background.amounts[conductors.back()] = 0;
  }
  const grid::Index size = state.model.layout().size();
  const bool fits = conductors.size() * size * sizeof(double) <= grid::free_device_memory() / 2;
  if (state.model.system.singular || state.options.method != Method::Multigrid || state.options.iterations ||
      grid::sum_over(state.workspace.ranks, fits ? 0 : 1) > 0)
    return false;

  std::vector<State::Response> responses;
  state.response_memory.resize(std::max(state.response_memory.size(), conductors.size()));
  for (const int conductor : conductors) {
    Excitation unit{std::vector<double>(background.amounts.size()), false};
    unit.amounts[conductor] = 1;
    // Their errors add, and their sum may be much smaller than they are.
    const Convergence result =
        state.run(conductor == 0 ? background : unit, progress, state.options.tolerance / 30);
    if (!result.converged) return false;
    double* kept = state.workspace.reserve(state.response_memory[responses.size()], size);
    state.workspace.copy(kept, state.solution(), size * sizeof(double));
    responses.push_back({conductor, kept, result.error_estimate});
  }
  state.responses = std::move(responses);
  return true;
}

Convergence Simulation::solve_unit(std::size_t electrode, const Progress& progress) {
  Excitation unit{std::vector<double>(state_->model.conductors()), false, false};
  unit.amounts[state_->conductor_of(electrode)] = 1;
  // A weak coupling is a small charge beside a large potential, so it needs a digit more.
  const double tolerance = state_->options.tolerance;
  return state_->run(unit, progress,
                     tolerance >= SolverOptions::default_tolerance ? tolerance / 10 : tolerance);
}

Capacitance Simulation::capacitance(const std::function<void(std::size_t, const Convergence&)>& solved,
                                    const Progress& progress) {
  const physics::Model& model = state_->model;
  const std::size_t count = model.medium.electrodes;
  for (const auto& [first, second, place] : state_->surfaces().meetings())
    if (first <= count)
      throw InputError(
          "the capacitance is undefined, because \"" + model.names[first] + "\" and \"" +
          model.names[second] + "\" meet at " + physics::in_words(place, model.layout().dimensions) +
          ": leave a gap of a cell or more, make them one electrode, or make that side insulating");

  Capacitance result{Matrix(count, std::vector<double>(count)), {}};
  for (std::size_t column = 0; column < count; ++column) {
    const Convergence convergence = solve_unit(column, progress);
    const std::vector<double> charges = state_->surfaces().charges(state_->solution());
    for (std::size_t row = 0; row < count; ++row)
      result.maxwell[row][column] = charges[row + 1] * model.medium.mesh.farads();
    if (solved) solved(column, convergence);
  }
  result.mutual = result.maxwell;
  for (std::size_t row = 0; row < count; ++row) {
    for (double& entry : result.mutual[row]) entry = 0 - entry;
    result.mutual[row][row] = std::accumulate(result.maxwell[row].begin(), result.maxwell[row].end(), 0.0);
  }
  return result;
}

Measurements Simulation::measure() {
  const physics::Model& model = state_->model;
  Measurements result;
  state_->region("voltgrid::measure", [&] {
    const std::vector<double> voltages = model.workspace.download(model.voltages, model.conductors());
    const std::vector<double> charges = state_->surfaces().charges(state_->solution());
    for (int i = 1; i <= model.medium.electrodes; ++i)
      result.electrodes.push_back({voltages[i], charges[i] * model.medium.mesh.farads()});
    const physics::FieldTotals totals = physics::field_totals(model, state_->solution());
    result.energy = totals.energy;
    result.max_field = totals.largest;
    result.max_field_place = totals.place;

    for (const auto& [first, second, place] : state_->surfaces().meetings()) {
      if (voltages[first] == voltages[second]) continue;
      result.contacts.push_back({model.names[first], model.names[second], place});
      result.energy.reset();
      for (const int conductor : {first, second})
        if (conductor <= model.medium.electrodes) result.electrodes[conductor - 1].charge.reset();
    }
  });
  return result;
}

std::vector<Sample> Simulation::probe(std::span<const Point> points) {
  std::vector<Sample> samples;
  state_->region("voltgrid::probe",
                 [&] { samples = physics::probe(state_->model, state_->solution(), points); });
  return samples;
}

void Simulation::read_potential(Layers layers, std::span<double> potential) {
  state_->region("voltgrid::read",
                 [&] { physics::read_potential(state_->model, state_->solution(), layers, potential); });
}

void Simulation::read_field(Layers layers, std::span<double> field) {
  state_->region("voltgrid::read",
                 [&] { physics::read_field(state_->model, state_->solution(), layers, field); });
}

void Simulation::read_regions(Layers layers, std::span<Region> regions) {
  state_->region("voltgrid::read", [&] { physics::read_regions(state_->model, layers, regions); });
}

}  // namespace voltgrid
