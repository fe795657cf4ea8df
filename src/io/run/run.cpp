#include "io/run/run.hpp"

#include <cmath>
#include <map>

#include "io/run/boundary.hpp"
#include "io/run/selector.hpp"
#include "io/run/words.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {
namespace {

constexpr std::int64_t default_probe_count = 101;
constexpr std::size_t max_probe_points = 10'000'000;

/// The schema has passed the word.
template <class T>
T meaning(const Node& word, const std::map<std::string, T>& meanings) {
  return meanings.at(word.text());
}

template <class T>
std::optional<T> optional_integer(const Node& object, const std::string& key) {
  return object.has(key) ? std::optional(static_cast<T>(object[key].integer())) : std::nullopt;
}

/// Gives the entries of one list names that differ.
class Names {
 public:
  Names(const Node& list, std::string kind) : kind_(std::move(kind)) {
    for (const Node& entry : list.entries()) {
      if (!entry.has("name")) continue;
      const auto [owner, is_new] = owners_.emplace(entry["name"].text(), entry.path());
      if (!is_new)
        entry["name"].refuse(in_quotes(owner->first) + " is also the name of " + owner->second +
                             "; rename one");
    }
  }

  /// Call it for each entry in turn. One with no name gets `fallback`, or else its kind and number.
  std::string of(const Node& entry, const std::string& fallback = "") {
    const std::string number = std::to_string(++count_);
    if (entry.has("name")) return entry["name"].text();
    std::string name = fallback.empty() ? kind_ + " " + number : fallback;
    while (!owners_.emplace(name, entry.path()).second) name += " (" + number + ")";
    entry.fill("name", name);
    return name;
  }

 private:
  std::string kind_;
  std::map<std::string, std::string> owners_;
  std::size_t count_ = 0;
};

SolverOptions read_solver(const Node& node) {
  if (node.has("iterations") && node.has("max_iterations"))
    node.refuse(R"(has "iterations" and "max_iterations"; keep only one)");
  SolverOptions solver;
  solver.method = meaning<Method>(node["method"], {{"multigrid", Method::Multigrid},
                                                   {"jacobi", Method::Jacobi},
                                                   {"gauss_seidel", Method::GaussSeidel},
                                                   {"sor", Method::Sor},
                                                   {"cg", Method::Cg}});
  solver.tolerance = node["tolerance"].number();
  solver.max_iterations = optional_integer<std::int64_t>(node, "max_iterations");
  solver.iterations = optional_integer<std::int64_t>(node, "iterations");
  solver.cycle = meaning<Cycle>(node["cycle"], {{"auto", Cycle::Auto}, {"V", Cycle::V}, {"W", Cycle::W}});
  solver.smoother_degree = static_cast<int>(node["smoother_degree"].integer());
  solver.precision = meaning<Precision>(
      node["precision"],
      {{"auto", Precision::Auto}, {"mixed", Precision::Mixed}, {"double", Precision::Double}});
  return solver;
}

class RunReader {
 public:
  RunReader(const Document& document, Run& run)
      : document_(document),
        root_(document),
        run_(run),
        space_(run.geometry,
               meaning<double>(root_["length_unit"],
                               {{"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}, {"um", 1e-6}, {"nm", 1e-9}})) {}

  void read() {
    run_.inputs = {document_.file()};
    run_.notes = document_.notes();
    read_geometry(root_["geometry"]);
    read_materials();
    read_charges(root_["charges"]);
    check_picture_keys(root_["geometry"]);
    run_.sides = read_boundary(root_["boundary"], space_, run_.geometry.axisymmetric);
    run_.solver = read_solver(root_["solver"]);
    run_.execution = {optional_integer<int>(root_["execution"], "device"),
                      optional_integer<int>(root_["execution"], "threads")};
    read_output(root_["output"]);
    read_probes(root_["output"]["probes"]);
    if (run_.geometry.cells) run_.geometry.require_dimensions(run_.geometry.cells->dimensions);
    note_defaults();
    run_.has_sweep = root_.has("sweep");
    run_.text = root_.json();
  }

 private:
  std::filesystem::path input(const Node& name) {
    std::filesystem::path file = document_.file().parent_path() / name.text();
    if (file != document_.file()) run_.inputs.push_back(file);
    return file;
  }

  void read_geometry(const Node& node) {
    Geometry& geometry = run_.geometry;
    geometry.place = node[node.has("file") ? "file" : "cells"].place();
    if (node.has("file")) {
      geometry.file = input(node["file"]);
    } else {
      std::vector<std::uint64_t> lengths;
      for (const Node& count : node["cells"].entries()) lengths.push_back(count.integer());
      geometry.cells = checked_extent(lengths, geometry.place);
    }
    geometry.dataset = node["dataset"].text();

    if (node["cell_size"].is_given() && !root_["length_unit"].is_given())
      node["cell_size"].refuse(
          R"(needs a unit; add "length_unit" ("m", "cm", "mm", "um" or "nm") beside "geometry")");
    run_.length_unit = {root_["length_unit"].text(), space_.metres()};
    geometry.cell_size = space_.point(node["cell_size"], 1);
    geometry.origin = space_.point(node["origin"]);
    geometry.surface = node["surface"].text() == "edge" ? Surface::Edge : Surface::Center;
    geometry.axisymmetric = node["coordinates"].text() == "axisymmetric";
    if (geometry.axisymmetric) {
      space_.rule_out(3, node["coordinates"], "an axisymmetric run needs a 2D grid, and this one is 3D");
      if (geometry.origin[1] != 0)
        node["origin"].refuse("the bottom edge of an axisymmetric run is the axis; write [x, 0]");
    }

    if (node.has("invert")) geometry.blobs.invert = node["invert"].flag();
    if (node.has("threshold")) geometry.blobs.threshold = node["threshold"].number();
    geometry.blobs.min_blob = optional_integer<std::int64_t>(node, "min_blob");
  }

  /// The first selector that needs the picture says how it is read.
  Selector selector(const Node& entry, bool is_metal) {
    Selector selector = read_selector(entry, space_, is_metal);
    if (entry.has("shape")) return selector;
    if (!run_.geometry.file)
      throw InputError(selector.place + ": needs a picture; add geometry.file, or select with a \"shape\"");
    const Reading reading = entry.has("color")   ? Reading::Colors
                            : entry.has("label") ? Reading::Labels
                                                 : Reading::Blobs;
    if (first_reader_.empty()) {
      first_reader_ = entry.path();
      run_.geometry.reading = reading;
    }
    if (reading != run_.geometry.reading)
      throw InputError(selector.place + ": reads the picture in another way than " + first_reader_ +
                       R"(; use "color" throughout, "label" throughout, or "blob" and "pixel")");
    return selector;
  }

  void check_picture_keys(const Node& geometry) const {
    if (run_.geometry.file && run_.geometry.reading == Reading::Blobs) return;
    for (const char* key : {"invert", "min_blob", "threshold"})
      if (geometry.has(key))
        geometry[key].refuse(R"(applies only to a picture with "blob" or "pixel" selectors; remove it)");
  }

  void read_materials() {
    Names electrodes(root_["electrodes"], "electrode");
    for (const Node& entry : root_["electrodes"].entries()) {
      ElectrodeEntry& electrode = run_.electrodes.emplace_back();
      electrode.selector = selector(entry, true);
      electrode.name = electrodes.of(entry, selector_name(electrode.selector));
      if (entry.has("charge"))
        electrode.charge = entry["charge"].number();
      else
        electrode.voltage = entry["voltage"].number();
    }
    Names dielectrics(root_["dielectrics"], "dielectric");
    for (const Node& entry : root_["dielectrics"].entries()) {
      DielectricEntry& dielectric = run_.dielectrics.emplace_back();
      dielectric.selector = selector(entry, false);
      dielectric.name = dielectrics.of(entry, selector_name(dielectric.selector));
      dielectric.permittivity = entry["permittivity"].number();
    }
    if (run_.electrodes.size() + run_.dielectrics.size() > max_regions)
      root_["electrodes"].refuse("a run may have at most " + std::to_string(max_regions) +
                                 " electrodes and dielectrics; give several blobs one entry");
  }

  void read_charges(const Node& list) {
    const Names unique(list, "charge");
    for (const Node& entry : list.entries()) {
      if (entry.has("file"))
        run_.charge_files.push_back({input(entry["file"]), entry["dataset"].text(), entry.place()});
      else
        run_.charges.push_back({selector(entry, false), entry["density"].number()});
    }
  }

  void read_output(const Node& node) {
    Output& output = run_.output;
    const std::string stem = document_.file().stem().string();
    // A volume that stands for its run file must not be its own result.
    if (!node.has("file"))
      node.fill("file", stem + (document_.file().extension() == ".h5" ? ".result.h5" : ".h5"));
    output.file = node["file"].text();

    output.picture_is_default = !node.has("picture") || !node["picture"].is_text();
    if (!node.has("picture") || (output.picture_is_default && node["picture"].flag()))
      node.fill("picture", stem + ".result.png");
    if (node["picture"].is_text()) output.picture = node["picture"].text();

    output.potential = output.electric_field = output.region = false;
    for (const Node& field : node["fields"].entries())
      *meaning<bool*>(field, {{"potential", &output.potential},
                              {"electric_field", &output.electric_field},
                              {"region", &output.region}}) = true;

    output.capacitance = node["capacitance"].flag();
    output.unit_potentials = node["unit_potentials"].flag();
    for (const char* key : {"capacitance", "unit_potentials"})
      if (node[key].flag() && run_.electrodes.empty()) node[key].refuse("needs electrodes; add some");
  }

  void read_probes(const Node& list) {
    Names names(list, "probe");
    std::size_t total = 0;
    for (const Node& entry : list.entries()) {
      Probe& probe = run_.output.probes.emplace_back(Probe{names.of(entry), {}, entry.place()});
      if (entry.has("point")) {
        probe.points.push_back(space_.point(entry["point"]));
        continue;
      }
      if (!entry.has("count")) entry.fill("count", default_probe_count);
      probe.points.resize(entry["count"].integer());
      total += probe.points.size();
      if (total > max_probe_points)
        entry.refuse("all lines together may have " + std::to_string(max_probe_points) +
                     " points; lower \"count\"");
      const Point from = space_.point(entry["from"]), to = space_.point(entry["to"]);
      const auto last = static_cast<double>(probe.points.size() - 1);
      for (std::size_t i = 0; i < probe.points.size(); ++i)
        for (std::size_t axis = 0; axis < from.size(); ++axis)
          probe.points[i][axis] = std::lerp(from[axis], to[axis], static_cast<double>(i) / last);
    }
  }

  void note_defaults() {
    const Node geometry = root_["geometry"];
    if (!geometry["cell_size"].is_given())
      run_.notes.push_back("No geometry.cell_size is given: a cell is 1 " + run_.length_unit.name + ".");
    if (!root_["boundary"].is_given())
      run_.notes.emplace_back(std::string("No boundary is given: every side ") +
                              (run_.geometry.axisymmetric ? "but the axis " : "") + "is grounded.");
    if (!geometry["surface"].is_given())
      run_.notes.emplace_back(
          "No geometry.surface is given: metal pixels and fixed sides end at the cell's edge.");
  }

  const Document& document_;
  Node root_;
  Run& run_;
  Space space_;
  std::string first_reader_;
};

}  // namespace

void Geometry::require_dimensions(int dimensions) const {
  if (const std::string& reason = dimensions == 2 ? not_2d : not_3d; !reason.empty())
    throw InputError(reason);
}

Run validate(const Document& document) {
  Run run;
  RunReader(document, run).read();
  return run;
}

}  // namespace voltgrid::io
