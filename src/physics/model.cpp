#include "physics/model.hpp"

#include <algorithm>

#include "physics/window.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::physics {
namespace {

void paint_shapes(const grid::Space& space, const grid::Layout& layout, const Medium* medium) {
  grid::for_each<grid::run_length>(
      space, "voltgrid::physics::paint", layout, KOKKOS_LAMBDA(const Cell& run) {
        static_assert(Shapes::tile % grid::run_length == 0);
        const Mesh& mesh = medium->mesh;
        const int length = Kokkos::min(int{grid::run_length}, mesh.layout.cells[0] - run.x);
        Region* labels = medium->labels + run.at;
        for (int i = 0; i < length; ++i) labels[i] = medium->picture[run.at + i];
        const double reach = mesh.reach();
        for (const int shape : medium->shapes.near(run)) {
          double distance = 0;
          for (int i = 0; i < length; ++i) {
            // A step along the run brings the surface nearer by no more than that step.
            if (Kokkos::abs(distance) > reach + mesh.step[0])
              distance -= Kokkos::copysign(mesh.step[0], distance);
            else
              distance = medium->shapes.distance(shape, mesh.centre({run.x + i, run.y, run.z, 0}));
            const Region under = Medium::region_of(labels[i]);
            labels[i] = (distance < 0 ? medium->winner(under, medium->shape_regions[shape]) : under) |
                        (Kokkos::abs(distance) <= reach ? Medium::intricate : labels[i] & Medium::intricate);
          }
        }
      });
}

/// By conductor, then by shape: whether a cell or a link has that conductor, and whether that shape nears a
/// cell.
std::vector<bool> find_traces(const Model& model) {
  const int conductors = model.conductors(), size = conductors + model.medium.shapes.count;
  int* found = model.workspace.scratch<int>(size);
  model.workspace.clear(found, size * sizeof(int));
  const Medium* medium = model.device_medium;
  const CutLinks cut = model.cut;
  grid::for_each_entry<1>(
      model.workspace.space, "voltgrid::physics::find_traces", model.system.catalog,
      KOKKOS_LAMBDA(int, const Cell& cell) {
        if (!medium->mesh.layout.contains(cell)) return;
        const auto note = [&](int i) {
          if (Kokkos::atomic_load(found + i) == 0) Kokkos::atomic_store(found + i, 1);
        };
        if (medium->is_metal(medium->region(cell))) note(medium->region(cell));
        for (const Link& link : cut.of(cell.at)) note(link.conductor);
        for (const int shape : medium->shapes.near(cell)) {
          const bool is_label = medium->shape_regions[shape] == medium->region(cell);
          if (is_label || medium->shapes.distance(shape, medium->mesh.centre(cell)) <= medium->mesh.reach())
            note(conductors + shape);
        }
      });
  return grid::set_on_any_rank(model.workspace, found, size);
}

}  // namespace

Model::Model(grid::Workspace& memory, const Problem& problem) : workspace(memory), names{""} {
  medium.mesh = Mesh(problem);
  if (workspace.ranks.size() > 1) {
    const grid::Division division(problem.domain.cells, workspace.ranks.size());
    medium.mesh.layout.halo = &halo_.emplace(workspace, layout(), division, 1);
    label_halo_.emplace(workspace, layout(), division, grid::Division::rim);
  }
  medium.centred = problem.surface == Surface::Center;
  medium.electrodes = static_cast<int>(problem.electrodes.size());
  for (int face = 0; face < 6; ++face) {
    const bool exists = face < 2 * layout().dimensions && !(problem.domain.axisymmetric && face == 2);
    medium.sides[face] = exists ? problem.sides[face].kind : Side::Kind::Insulating;
  }

  std::vector<double> resistivity(1 + problem.electrodes.size(), 1);
  std::vector<const Shape*> shapes;
  std::vector<Region> shape_regions;
  const auto add = [&](const std::optional<Shape>& shape, std::size_t region) {
    if (!shape) return;
    shapes.push_back(&*shape);
    shape_regions.push_back(static_cast<Region>(region));
  };
  for (const Dielectric& dielectric : problem.dielectrics) {
    add(dielectric.shape, resistivity.size());
    resistivity.push_back(1 / dielectric.permittivity);
  }
  medium.has_dielectric_shapes = !shapes.empty();
  for (const Electrode& electrode : problem.electrodes) {
    add(electrode.shape, names.size());
    names.push_back(electrode.name);
  }
  names.insert(names.end(), side_names.begin(), side_names.end());
  names.emplace_back("infinity");

  auto* picture = workspace.take<Region>(layout().size());
  if (!problem.regions.empty()) upload_cells(workspace, layout(), problem.regions, picture);
  if (label_halo_) label_halo_->fetch(picture);
  medium.picture = picture;
  medium.labels = shapes.empty() ? picture : workspace.take<Region>(layout().size());
  medium.resistivity = workspace.upload(resistivity);
  medium.shapes = Shapes(workspace, medium.mesh, shapes);
  medium.shape_regions = workspace.upload(shape_regions);
  upload_medium();

  voltages = workspace.take<double>(conductors());
  system.catalog = grid::Catalog(workspace, layout());
  system.spacing = std::to_array(medium.mesh.step.value);
  system.contrast = std::ranges::max(resistivity) / std::ranges::min(resistivity);
}

void Model::upload_medium() { device_medium = workspace.upload(std::vector{medium}, medium_copy_); }

void Model::paint() {
  if (medium.shapes.count == 0) return;
  paint_shapes(workspace.space, layout(), device_medium);
  fetch_labels();
}

void Model::fetch_labels() {
  if (label_halo_) label_halo_->fetch(medium.labels);
}

void check_shapes_are_felt(const Model& model, const Problem& problem) {
  if (model.medium.shapes.count == 0) return;
  const std::vector<bool> found = find_traces(model);
  int shape = model.conductors();
  for (const Dielectric& dielectric : problem.dielectrics)
    if (dielectric.shape && !found[shape++])
      throw InputError("the shape of the dielectric \"" + dielectric.name +
                       "\" lies outside the domain; check its place, the origin and the length unit");
  for (std::size_t i = 0; i < problem.electrodes.size(); ++i)
    if (problem.electrodes[i].shape && !found[i + 1])
      throw InputError("the shape of the electrode \"" + problem.electrodes[i].name +
                       "\" touches no cell centre and no link between two: it lies outside the domain, under "
                       "a later electrode or between the grid's lines; move it, or use smaller cells");
}

}  // namespace voltgrid::physics
