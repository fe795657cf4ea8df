#include "voltgrid/device_simulation.hpp"

#include "physics/fields.hpp"
#include "physics/simulation_state.hpp"
#include "physics/window.hpp"

namespace voltgrid {

using physics::layers_of;

DeviceSimulation::DeviceSimulation(const Space& space, const Problem& problem, const SolverOptions& options)
    : Simulation(State::make(space, problem, options)) {}

void DeviceSimulation::set_charge_density(const Array<const double>& density) {
  physics::check_array(state_->model, layers_of(state_->model.layout()), density.size(), 1, "charge density");
  state_->responses.clear();
  state_->region("voltgrid::set_charge", [&] { state_->space_charge().replace(density.data()); });
}

void DeviceSimulation::copy_potential_to(const Array<double>& potential) {
  const physics::Model& model = state_->model;
  physics::check_array(model, layers_of(model.layout()), potential.size(), 1, "potential");
  state_->region("voltgrid::read", [&] {
    physics::write_potential(model, state_->solution(), layers_of(model.layout()), potential.data());
  });
}

void DeviceSimulation::copy_field_to(const Array<double>& field) {
  const physics::Model& model = state_->model;
  physics::check_array(model, layers_of(model.layout()), field.size(), model.layout().dimensions, "field");
  state_->region("voltgrid::read", [&] {
    physics::write_field(model, state_->solution(), layers_of(model.layout()), field.data());
  });
}

}  // namespace voltgrid
