#pragma once

#include <optional>
#include <string>
#include <vector>

#include "voltgrid/shape.hpp"
#include "voltgrid/solver_options.hpp"

namespace voltgrid {

/// Two conductors at different voltages that meet beside a non-metal cell.
struct Contact {
  std::string first, second;  ///< Names of electrodes or sides.
  Point place{};
};

struct ElectrodeState {
  double voltage = 0;
  std::optional<double> charge;  ///< Undefined at a contact.
};

/// SI units; per metre of depth in 2D, and for the whole revolution in r-z.
struct Measurements {
  std::vector<ElectrodeState> electrodes;
  std::optional<double> energy;  ///< Undefined if there is any contact.
  double max_field = 0;
  Point max_field_place{};
  std::vector<Contact> contacts;
};

struct Sample {
  double potential = 0;
  Point field{};
};

using Matrix = std::vector<std::vector<double>>;

/// Rows and columns follow the electrodes.
struct Capacitance {
  Matrix maxwell;
  Matrix mutual;  ///< Positive between electrodes; to ground on the diagonal.
};

}  // namespace voltgrid
