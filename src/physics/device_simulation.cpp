#include "voltgrid/device_simulation.hpp"

#include "physics/fields.hpp"
#include "physics/simulation_state.hpp"

namespace voltgrid {
namespace {

void require_size(const grid::Layout& layout, std::size_t size, int per_cell, const std::string& what) {
  if (static_cast<grid::Index>(size) != layout.count() * per_cell)
    throw InputError("the array for the " + what + " has " + std::to_string(size) +
                     " entries, and the grid needs " + std::to_string(layout.count() * per_cell));
}

Layers all_of(const grid::Layout& layout) { return {0, layout.cells[layout.dimensions - 1]}; }

}  // namespace

DeviceSimulation::DeviceSimulation(const Space& space, const Problem& problem, const SolverOptions& options)
    : Simulation(State::make(space, problem, options)) {}

void DeviceSimulation::set_charge_density(const Array<const double>& density) {
  require_size(state_->model.layout(), density.size(), 1, "charge density");
  state_->responses.clear();
  state_->region("voltgrid::set_charge", [&] { state_->space_charge().replace(density.data()); });
}

void DeviceSimulation::copy_potential_to(const Array<double>& potential) {
  const physics::Model& model = state_->model;
  require_size(model.layout(), potential.size(), 1, "potential");
  state_->region("voltgrid::read", [&] {
    physics::write_potential(model, state_->solution(), all_of(model.layout()), potential.data());
  });
}

void DeviceSimulation::copy_field_to(const Array<double>& field) {
  const physics::Model& model = state_->model;
  require_size(model.layout(), field.size(), model.layout().dimensions, "field");
  state_->region("voltgrid::read", [&] {
    physics::write_field(model, state_->solution(), all_of(model.layout()), field.data());
  });
}

}  // namespace voltgrid
