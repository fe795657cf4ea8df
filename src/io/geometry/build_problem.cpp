#include "io/geometry/build_problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/geometry/bounds.hpp"
#include "io/geometry/selection.hpp"
#include "io/picture/colors.hpp"
#include "io/picture/labels.hpp"
#include "io/picture/volume.hpp"
#include "io/run/words.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {
namespace {

std::optional<Shape> shape_of(const Selector& selector) {
  const auto* shape = std::get_if<Shape>(&selector.what);
  return shape != nullptr ? std::optional(*shape) : std::nullopt;
}

Domain domain_of(const Geometry& geometry, const Extent& extent) {
  geometry.require_dimensions(extent.dimensions);
  Domain domain{extent.dimensions, extent.cells, geometry.cell_size, geometry.origin, geometry.axisymmetric};
  if (domain.dimensions == 2) {
    domain.cell_size[2] = 1;
    domain.origin[2] = 0;
  }
  return domain;
}

std::vector<std::int64_t> named_colors(const Run& run) {
  std::vector<std::int64_t> colors;
  const auto collect = [&](const auto& entries) {
    for (const auto& entry : entries)
      if (const auto* color = std::get_if<Selector::Color>(&entry.selector.what))
        colors.push_back(color->rgb);
  };
  collect(run.electrodes);
  collect(run.dielectrics);
  collect(run.charges);
  return colors;
}

/// Colours and soft edges are judged by what lies around them, so for those each rank reads the whole.
Partition read_parts(const Run& run, const Admit& admit, const Ranks& ranks) {
  const Geometry& geometry = run.geometry;
  const auto read = [&](const Ranks& readers) {
    return read_picture(*geometry.file, geometry.dataset, admit, readers);
  };
  if (geometry.reading == Reading::Labels) return find_labels(read(ranks));
  if (geometry.reading == Reading::Colors) return find_colors(read({}), named_colors(run));
  Blobs blobs = [&] {
    {  // A piece is freed before the whole is read.
      const Picture picture = read(ranks);
      Blobs found = find_blobs(picture, geometry.blobs);
      if (!picture.piece || picture.is_volume || geometry.blobs.threshold || found.partition.soft_pixels == 0)
        return found;
    }
    return find_blobs(read({}), geometry.blobs);
  }();
  std::string doubts;
  for (const std::string& doubt : {blobs.doubts.grey_areas, blobs.doubts.mostly_white, blobs.doubts.specks})
    if (!doubt.empty()) doubts += (doubts.empty() ? "" : ".\n") + doubt;
  if (!doubts.empty()) throw InputError(doubts);
  return std::move(blobs.partition);
}

void note_reading(const Geometry& geometry, const Partition& partition, std::vector<std::string>& notes) {
  if (geometry.reading == Reading::Blobs)
    notes.push_back(fmt::format(
        "The picture is read as black and white: it has {} {} blob{}.", partition.parts.size(),
        geometry.blobs.invert.value_or(false) ? "black" : "white", partition.parts.size() == 1 ? "" : "s"));
  if (partition.soft_pixels > 0)
    notes.push_back(
        fmt::format("{} grey or blended pixels went to {}.", partition.soft_pixels,
                    geometry.blobs.threshold ? "their side of geometry.threshold" : "the nearer side"));
  if (partition.dropped_blobs > 0)
    notes.push_back(fmt::format("{} blobs below geometry.min_blob were dropped.", partition.dropped_blobs));
}

void add_charge_file(const ChargeFile& source, Problem& problem) {
  const InputFile file(source.file);
  with_grid_array(file, source.dataset, [&](const hdf5::Dataset& dataset, const Extent& extent) {
    const Extent grid{problem.domain.dimensions, problem.domain.cells};
    const std::string array = source.place + ": the dataset " + in_quotes(source.dataset);
    if (extent.cells != grid.cells)
      throw InputError(array + " has " + size_text(extent) + " cells and the grid " + size_text(grid) +
                       "; store one density for each cell, as [y, x] or [z, y, x]");
    if (dataset.kind() == hdf5::Dataset::Kind::Other)
      throw InputError(array + " does not hold plain numbers");

    const Block block = problem.block();
    auto density = large_vector<double>(block.cell_count());
    dataset.read(std::span(density), hdf5::slab_of(block, extent.dimensions));
    const auto bad = std::ranges::find_if(density, [](double value) { return !(std::abs(value) <= 1e30); });
    if (const std::size_t cell = bad - density.begin(); bad != density.end()) {
      Pixel at = Extent{extent.dimensions, block.cells}.pixel(static_cast<int>(cell % extent.width()),
                                                              cell / extent.width());
      std::ranges::transform(at, block.first, at.begin(), std::plus{});
      throw InputError(
          fmt::format("{} has {} in the cell with x, y{} = {}; give every cell a density within 1e30", array,
                      *bad, grid.dimensions == 3 ? ", z" : "", pixel_text(at, grid.dimensions)));
    }
    if (problem.charge_density.empty())
      problem.charge_density = std::move(density);
    else
      std::ranges::transform(problem.charge_density, density, problem.charge_density.begin(), std::plus{});
  });
}

}  // namespace

BuiltProblem build_problem(const Run& run, const std::function<void(const Domain&)>& admit,
                           const Ranks& ranks) {
  BuiltProblem built;
  Problem& problem = built.problem;
  problem.ranks = ranks;
  const Geometry& geometry = run.geometry;
  const auto take_size = [&](const Extent& extent) {
    problem.domain = domain_of(geometry, extent);
    require_inside(run, problem.domain);
    if (admit) admit(problem.domain);
  };
  if (geometry.file) {
    const Partition partition = read_parts(run, take_size, ranks);
    const Filling filling = fill_parts(run, partition);
    problem.regions = partition.paint(filling.regions, ranks);
    if (!filling.densities.empty()) problem.charge_density = partition.paint(filling.densities, ranks);
    built.grey_pixels = partition.soft_pixels;
    note_reading(geometry, partition, built.notes);
  } else {
    take_size(*geometry.cells);
  }

  problem.surface = geometry.surface;
  problem.sides = run.sides;
  for (const ElectrodeEntry& entry : run.electrodes)
    problem.electrodes.push_back({entry.name, entry.voltage, entry.charge, shape_of(entry.selector)});
  for (const DielectricEntry& entry : run.dielectrics)
    problem.dielectrics.push_back({entry.name, entry.permittivity, shape_of(entry.selector)});
  for (const ChargeEntry& entry : run.charges)
    if (auto shape = shape_of(entry.selector))
      problem.charged_shapes.push_back({std::move(*shape), entry.density});
  for (const ChargeFile& file : run.charge_files) add_charge_file(file, problem);
  return built;
}

}  // namespace voltgrid::io
