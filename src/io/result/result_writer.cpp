#include "io/result/result_writer.hpp"

#include <cmath>
#include <numeric>
#include <optional>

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

}  // namespace

struct ResultWriter::State {
  hdf5::File file;
  Domain domain;
  std::vector<Dataset> axes{};  ///< Slowest first.
  std::optional<Dataset> electrodes{}, unit_potentials{};

  [[nodiscard]] Scales grid_scales() const {
    Scales scales;
    for (const Dataset& axis : axes) scales.push_back(&axis);
    return scales;
  }

  template <class T>
  void stream(const Dataset& dataset, const LayerReader<T>& read, int components,
              std::optional<std::size_t> electrode = {}) const {
    for_each_slab(domain, all_layers(domain), components, read, [&](Layers slab, std::span<const T> values) {
      require_finite(values, dataset);
      dataset.write(values, slab_of(domain, slab, components, electrode));
    });
  }
};

std::uintmax_t result_bytes(const Domain& domain, const Output& output, std::size_t electrodes) {
  const std::size_t doubles = (output.potential ? 1 : 0) + (output.electric_field ? domain.dimensions : 0) +
                              (output.unit_potentials ? electrodes : 0);
  return domain.cell_count() * (doubles * sizeof(double) + (output.region ? sizeof(Region) : 0));
}

ResultWriter::ResultWriter(const std::filesystem::path& path, const Summary& summary,
                           const Provenance& provenance)
    : state_(std::make_unique<State>(State{hdf5::File::create(path), summary.domain})) {
  const hdf5::File& file = state_->file;
  write_attributes(file, summary, provenance);
  for (int axis = summary.domain.dimensions - 1; axis >= 0; --axis)
    state_->axes.push_back(write_cell_centres(file, summary.domain, axis));
  if (!summary.electrodes.empty()) state_->electrodes = write_scale(file, "electrode", summary.electrodes);
  write_region_names(file, summary);
}

ResultWriter::~ResultWriter() = default;

void ResultWriter::write_fields(const Fields& fields, const Output& output) {
  const hdf5::File& file = state_->file;
  const Group cell_data = write_vtk_image(file, state_->domain);
  Scales scales = state_->grid_scales();
  const auto write = [&]<class T>(const char* name, const char* units, const LayerReader<T>& read,
                                  int components) {
    const Dataset dataset = create_array<T>(file, name, scales, units);
    state_->stream(dataset, read, components);
    cell_data.link(name, dataset);
  };
  if (output.potential) write("potential", "V", fields.potential, 1);
  if (output.region) write("region", "1", fields.regions, 1);
  if (output.electric_field) {
    const int dimensions = state_->domain.dimensions;
    const Dataset components = write_scale(
        file, "component", std::vector<std::string>(axis_names.begin(), axis_names.begin() + dimensions));
    scales.push_back(&components);
    write("electric_field", "V/m", fields.field, dimensions);
  }
}

void ResultWriter::write_unit_potential(std::size_t electrode, const LayerReader<double>& potential) {
  if (!state_->unit_potentials) {
    Scales scales = state_->grid_scales();
    scales.insert(scales.begin(), &state_->electrodes.value());
    state_->unit_potentials = create_array<double>(state_->file, "unit_potentials", scales, "V");
  }
  state_->stream(*state_->unit_potentials, potential, 1, electrode);
}

void ResultWriter::finish(const Summary& summary) {
  hdf5::File& file = state_->file;
  {
    const Dataset iterations = write_scale(file, "iteration", summary.convergence.history_iterations);
    write_array(file, "residual_history", {&iterations}, "1", summary.convergence.residual_history);
  }
  if (state_->electrodes && summary.measurements) write_electrodes(file, *state_->electrodes, summary);
  if (state_->electrodes && summary.capacitance) write_capacitance(file, *state_->electrodes, summary);
  file.set_text("summary", json_text(summary));

  state_->axes.clear();
  state_->electrodes.reset();
  state_->unit_potentials.reset();
  file.close();
}

}  // namespace voltgrid::io
