// What follows from a solution x, in SI units.
#pragma once

#include <span>
#include <vector>

#include "physics/model.hpp"
#include "voltgrid/simulation.hpp"

namespace voltgrid::physics {

struct FieldTotals {
  double energy, largest;
  Point place;  ///< Of the first cell with the largest field.
};

FieldTotals field_totals(const Model& model, const double* x);

/// Throws an InputError unless this rank has these layers, and `size` entries fit them.
void check_array(const Model& model, Layers layers, std::size_t size, int per_cell, const std::string& what);

/// Into the device's memory.
void write_potential(const Model& model, const double* x, Layers layers, double* potential);
void write_field(const Model& model, const double* x, Layers layers, double* field);

/// Into the host's.
void read_potential(const Model& model, const double* x, Layers layers, std::span<double> potential);
void read_field(const Model& model, const double* x, Layers layers, std::span<double> field);
void read_regions(const Model& model, Layers layers, std::span<Region> regions);

std::vector<Sample> probe(const Model& model, const double* x, std::span<const Point> points);

}  // namespace voltgrid::physics
