#include "io/result/result_reader.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <memory>

#include "io/result/format.hpp"

namespace voltgrid::io {
namespace {

bool is_result(const hdf5::File& file) {
  return file.has_attribute("format_version") && file.has_attribute("run");
}

double number(const hdf5::File& file, const std::string& name) {
  const auto values = file.number_attribute(name);
  if (values.size() != 1) throw hdf5::Error(name + " is not one number");
  return values.front();
}

Domain read_domain(const hdf5::File& file) {
  const auto cells = file.number_attribute("cells");
  const auto cell_size = file.number_attribute("cell_size");
  const auto origin = file.number_attribute("origin");
  const auto require = [](bool sound) {
    if (!sound) throw hdf5::Error("its attributes cells, cell_size and origin describe no grid");
  };
  require((cells.size() == 2 || cells.size() == 3) && cell_size.size() == cells.size() &&
          origin.size() == cells.size());

  Domain domain;
  domain.dimensions = static_cast<int>(cells.size());
  domain.axisymmetric = file.text_attribute("coordinate_system") == "axisymmetric";
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    require(cells[axis] >= 1 && cells[axis] <= std::numeric_limits<int>::max() && cell_size[axis] > 0 &&
            std::isfinite(origin[axis] + cells[axis] * cell_size[axis]));
    domain.cells[axis] = static_cast<int>(cells[axis]);
    domain.cell_size[axis] = cell_size[axis];
    domain.origin[axis] = origin[axis];
  }
  return domain;
}

template <class T>
LayerReader<T> reader(const hdf5::File& file, const std::string& name, const Domain& domain, int components,
                      std::optional<std::size_t> electrode = {}) {
  if (!file.contains(name)) return {};
  const auto dataset = std::make_shared<hdf5::Dataset>(file.dataset(name));
  hdf5::Extents extents = dataset->extents();
  if (electrode && !extents.empty() && extents.front() > *electrode) extents.front() = 1;
  const Block whole{{}, domain.cells};
  if (extents != slab_of(whole, domain.dimensions, components, electrode).count)
    throw hdf5::Error(name + " does not have the shape of the grid");
  return [=](Layers layers, std::span<T> values) {
    dataset->read(values,
                  slab_of(layers.of(whole, domain.dimensions), domain.dimensions, components, electrode));
  };
}

StoredResult read_contents(const hdf5::File& file) {
  if (!is_result(file)) throw hdf5::Error("voltgrid did not write it");
  if (const double format = number(file, "format_version"); format > format_version)
    throw hdf5::Error(
        fmt::format("it has format {}, and this voltgrid reads up to format {}; use a later one", format,
                    format_version));
  StoredResult result;
  result.provenance = {file.text_attribute("version"),
                       file.text_attribute("run"),
                       {file.text_attribute("length_unit"), number(file, "metres_per_length_unit")},
                       file.has_attribute("inputs_checksum") ? file.text_attribute("inputs_checksum") : ""};
  result.summary = file.text_attribute("summary");
  if (file.contains("electrode")) result.electrodes = file.dataset("electrode").read_texts();

  const Domain domain = read_domain(file);
  const std::size_t electrodes = result.electrodes.size();
  const std::size_t regions = file.dataset("region_name").read_texts().size();
  result.fields = {domain,
                   electrodes,
                   regions - std::min(regions, electrodes + 1),
                   reader<double>(file, "potential", domain, 1),
                   reader<double>(file, "electric_field", domain, domain.dimensions),
                   reader<Region>(file, "region", domain, 1)};
  if (file.contains("unit_potentials"))
    for (std::size_t electrode = 0; electrode < electrodes; ++electrode)
      result.unit_potentials.push_back(reader<double>(file, "unit_potentials", domain, 1, electrode));
  return result;
}

}  // namespace

StoredResult read_result(const std::filesystem::path& path) {
  if (std::error_code unreadable; !std::filesystem::is_regular_file(path, unreadable))
    throw InputError("there is no file " + path.string());
  try {
    return read_contents(hdf5::File::open(path));
  } catch (const hdf5::Error& error) {
    throw InputError(path.string() + " cannot be read as a result: " + error.what());
  }
}

bool is_foreign_hdf5(const std::filesystem::path& path) {
  if (std::error_code unreadable; !std::filesystem::is_regular_file(path, unreadable)) return false;
  try {
    return !is_result(hdf5::File::open(path));
  } catch (const hdf5::Error&) {
    return false;
  }
}

}  // namespace voltgrid::io
