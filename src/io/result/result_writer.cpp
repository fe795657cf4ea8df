#include "io/result/result_writer.hpp"

#include <cmath>
#include <numeric>
#include <optional>

#include "grid/messages.hpp"
#include "io/result/format.hpp"

namespace voltgrid::io {
namespace {

using hdf5::Dataset;
using hdf5::Group;
using Scales = std::vector<const Dataset*>;

template <class T>
void require_finite(std::span<const T> values, const Dataset& dataset) {
  if constexpr (std::is_floating_point_v<T>) {
    std::size_t finite = 0;
    for (const T value : values) finite += std::isfinite(value) ? 1 : 0;
    if (finite != values.size())
      throw std::runtime_error(dataset.name() + " holds a value that is not finite, so nothing was written");
  }
}

/// Every axis of every array has a scale, or xarray would not open the file.
Dataset attached(Dataset dataset, const Scales& scales) {
  for (unsigned axis = 0; axis < scales.size(); ++axis) dataset.attach_scale(axis, *scales[axis]);
  return dataset;
}

template <class T>
Dataset create_array(const Group& group, const std::string& name, const Scales& scales,
                     const std::string& units) {
  hdf5::Extents extents;
  for (const Dataset* scale : scales) extents.push_back(scale->extents().front());
  Dataset dataset = attached(group.create_dataset<T>(name, extents), scales);
  dataset.set_text("units", units);
  return dataset;
}

void write_array(const Group& group, const std::string& name, const Scales& scales, const std::string& units,
                 std::span<const double> values) {
  const Dataset dataset = create_array<double>(group, name, scales, units);
  require_finite(values, dataset);
  dataset.write(values);
}

template <class T>
Dataset write_scale(const Group& group, const std::string& name, const std::vector<T>& values) {
  Dataset scale = [&] {
    if constexpr (std::is_same_v<T, std::string>) {
      return group.create_texts(name, values);
    } else {
      Dataset numbers = group.create_dataset<T>(name, {values.size()});
      numbers.write(std::span(values));
      return numbers;
    }
  }();
  scale.make_scale(name);
  return scale;
}

template <class T>
std::vector<T> counting(std::size_t size) {
  std::vector<T> numbers(size);
  std::iota(numbers.begin(), numbers.end(), T{0});
  return numbers;
}

Dataset write_cell_centres(const Group& group, const Domain& domain, int axis) {
  auto centres = counting<double>(domain.cells[axis]);
  for (double& centre : centres) centre = domain.origin[axis] + (centre + 0.5) * domain.cell_size[axis];
  Dataset scale = write_scale(group, axis_names[axis], centres);
  scale.set_text("units", "m");
  return scale;
}

void write_attributes(const Group& root, const Summary& summary, const Provenance& provenance) {
  const Domain& domain = summary.domain;
  const auto per_axis = [&](const auto& values) {
    return std::vector(values.begin(), values.begin() + domain.dimensions);
  };
  root.set_number("format_version", format_version);
  root.set_text("version", provenance.version);
  root.set_text("backend", summary.device.backend);
  root.set_text("device", summary.device.name);
  root.set_text("run", provenance.run);
  if (!provenance.inputs_checksum.empty()) root.set_text("inputs_checksum", provenance.inputs_checksum);
  // Not "coordinates", which has a meaning in netCDF.
  root.set_text("coordinate_system", domain.axisymmetric ? "axisymmetric" : "cartesian");
  root.set_numbers("cells", per_axis(domain.cells));
  root.set_numbers("cell_size", per_axis(domain.cell_size));
  root.set_numbers("origin", per_axis(domain.origin));
  root.set_text("length_unit", provenance.length_unit.name);
  root.set_number("metres_per_length_unit", provenance.length_unit.metres);
}

/// Returns the group for links to the arrays.
Group write_vtk_image(const Group& root, const Domain& domain) {
  const auto [nx, ny, nz] = domain.cells;
  const Group image = root.create_group("VTKHDF");
  image.set_numbers<std::int64_t>("Version", {1, 0});
  image.set_ascii("Type", "ImageData");
  image.set_numbers<std::int64_t>("WholeExtent", {0, nx, 0, ny, 0, domain.dimensions == 3 ? nz : 0});
  image.set_numbers<double>("Origin", {domain.origin.begin(), domain.origin.end()});
  image.set_numbers<double>("Spacing", {domain.cell_size.begin(), domain.cell_size.end()});
  image.set_numbers<double>("Direction", {1, 0, 0, 0, 1, 0, 0, 0, 1});
  return image.create_group("CellData");
}

void write_region_names(const Group& root, const Summary& summary) {
  std::vector<std::string> names{"vacuum"};
  names.insert(names.end(), summary.electrodes.begin(), summary.electrodes.end());
  names.insert(names.end(), summary.dielectrics.begin(), summary.dielectrics.end());
  const Dataset numbers = write_scale(root, "region_number", counting<Region>(names.size()));
  attached(root.create_texts("region_name", names), {&numbers});
}

void write_electrodes(const Group& root, const Dataset& names, const Summary& summary) {
  std::vector<double> voltages, charges;
  for (const ElectrodeState& electrode : summary.measurements->electrodes) {
    voltages.push_back(electrode.voltage);
    if (electrode.charge) charges.push_back(*electrode.charge);
  }
  write_array(root, "voltage", {&names}, "V", voltages);
  if (charges.size() == voltages.size())
    write_array(root, "charge", {&names}, unit_in(summary.domain, "C"), charges);
}

void write_capacitance(const Group& root, const Dataset& rows, const Summary& summary) {
  const Dataset columns = write_scale(root, "other_electrode", summary.electrodes);
  const auto write = [&](const std::string& name, const Matrix& matrix) {
    std::vector<double> values;
    for (const auto& row : matrix) values.insert(values.end(), row.begin(), row.end());
    write_array(root, name, {&rows, &columns}, unit_in(summary.domain, "F"), values);
  };
  write("capacitance_maxwell", summary.capacitance->maxwell);
  write("capacitance_mutual", summary.capacitance->mutual);
}

/// All but the arrays' values and the figures.
void lay_out(const Group& root, const Summary& summary, const Provenance& provenance, const Output& output) {
  const Domain& domain = summary.domain;
  write_attributes(root, summary, provenance);
  std::vector<Dataset> axes;
  for (int axis = domain.dimensions - 1; axis >= 0; --axis)
    axes.push_back(write_cell_centres(root, domain, axis));
  Scales scales(axes.size());
  std::ranges::transform(axes, scales.begin(), [](const Dataset& axis) { return &axis; });
  write_region_names(root, summary);

  if (!summary.electrodes.empty()) {
    const Dataset electrodes = write_scale(root, "electrode", summary.electrodes);
    Scales by_electrode = scales;
    by_electrode.insert(by_electrode.begin(), &electrodes);
    if (output.unit_potentials) create_array<double>(root, "unit_potentials", by_electrode, "V");
  }
  const Group cell_data = write_vtk_image(root, domain);
  if (output.potential) cell_data.link("potential", create_array<double>(root, "potential", scales, "V"));
  if (output.region) cell_data.link("region", create_array<Region>(root, "region", scales, "1"));
  if (!output.electric_field) return;
  const Dataset components =
      write_scale(root, "component",
                  std::vector<std::string>(axis_names.begin(), axis_names.begin() + domain.dimensions));
  scales.push_back(&components);
  cell_data.link("electric_field", create_array<double>(root, "electric_field", scales, "V/m"));
}

void write_figures(const Group& root, const Summary& summary) {
  const Dataset iterations = write_scale(root, "iteration", summary.convergence.history_iterations);
  write_array(root, "residual_history", {&iterations}, "1", summary.convergence.residual_history);
  root.set_text("summary", json_text(summary));
  if (summary.electrodes.empty()) return;
  if (summary.measurements) write_electrodes(root, root.dataset("electrode"), summary);
  if (summary.capacitance) write_capacitance(root, root.dataset("electrode"), summary);
}

}  // namespace

// Parallel HDF5 cannot write texts of any length. So the first rank has the file to itself at the start and
// at the end, and all have it for the arrays.
struct ResultWriter::State {
  std::filesystem::path path;
  Domain domain;
  Ranks ranks;
  std::optional<hdf5::File> file{};

  /// If the file has that array.
  template <class T>
  void stream(const char* name, const LayerReader<T>& read, int components,
              std::optional<std::size_t> electrode = {}) const {
    if (!file->contains(name)) return;
    const Dataset dataset = file->dataset(name);
    const Block block = block_of(domain.cells, ranks);
    const int dimensions = domain.dimensions;
    for_each_slab({dimensions, block.cells}, layers_of(block, dimensions), components, read,
                  [&](Layers slab, std::span<const T> values) {
                    require_finite(values, dataset);
                    dataset.write(values,
                                  slab_of(slab.of(block, dimensions), dimensions, components, electrode));
                  });
  }
};

std::uintmax_t result_bytes(const Domain& domain, const Output& output, std::size_t electrodes) {
  const std::size_t doubles = (output.potential ? 1 : 0) + (output.electric_field ? domain.dimensions : 0) +
                              (output.unit_potentials ? electrodes : 0);
  return domain.cell_count() * (doubles * sizeof(double) + (output.region ? sizeof(Region) : 0));
}

ResultWriter::ResultWriter(const std::filesystem::path& path, const Summary& summary,
                           const Provenance& provenance, const Output& output, const Ranks& ranks)
    : state_(std::make_unique<State>(State{path, summary.domain, ranks})) {
  if (ranks.rank() == 0) lay_out(state_->file.emplace(hdf5::File::create(path)), summary, provenance, output);
  if (ranks.size() == 1) return;
  if (ranks.rank() == 0) state_->file->close();
  state_->file.emplace(hdf5::File::reopen(grid::from_first(ranks, path.string()), ranks));
}

ResultWriter::~ResultWriter() = default;

void ResultWriter::write_fields(const Fields& fields) {
  state_->stream("potential", fields.potential, 1);
  state_->stream("region", fields.regions, 1);
  state_->stream("electric_field", fields.field, state_->domain.dimensions);
}

void ResultWriter::write_unit_potential(std::size_t electrode, const LayerReader<double>& potential) {
  state_->stream("unit_potentials", potential, 1, electrode);
}

void ResultWriter::finish(const Summary& summary) {
  std::optional<hdf5::File>& file = state_->file;
  if (state_->ranks.size() > 1) {
    file->close();
    grid::wait_for_all(state_->ranks);  // A rank that has failed never comes, so its part cannot be missing.
    if (state_->ranks.rank() != 0) return;
    file.emplace(hdf5::File::reopen(state_->path));
  }
  write_figures(*file, summary);
  file->close();
}

}  // namespace voltgrid::io
