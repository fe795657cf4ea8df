#include "physics/floating.hpp"

#include <algorithm>

namespace voltgrid::physics {
namespace {

using grid::run_length;

/// How much better than the best dielectric a body conducts. A thin one, L cells long, needs about L^2 / 40
/// to pass for metal.
constexpr double body_contrast = 3e5;

/// The cells that stand in for floating conductors. To make each body hold together across cell faces, it
/// takes in the free cells beside a foil, and those between two of its cells that touch only at a corner.
struct Bodies {
  const Medium* medium;
  const std::uint8_t* has_body;

  KOKKOS_FORCEINLINE_FUNCTION Region metal_of(const Cell& cell) const {
    const Region region = medium->region(cell);
    return medium->is_metal(region) && has_body[region] != 0 ? region : 0;
  }

  /// Of a free cell; 0 if it belongs to none.
  [[gnu::noinline]] KOKKOS_FUNCTION Region adopting(const Cell& cell) const {
    const grid::Layout& layout = medium->mesh.layout;
    for (int face = 0; face < 2 * layout.dimensions; ++face) {
      const Region conductor = medium->link(cell, face).conductor;
      if (has_body[conductor] == 0) continue;
      const Cell next = layout.across(cell, face);
      if (metal_of(next) != conductor) return conductor;
      for (int turn = (face | 1) + 1; turn < 2 * layout.dimensions; ++turn)
        if (metal_of(layout.across(cell, turn)) == conductor &&
            metal_of(layout.across(next, turn)) != conductor)
          return conductor;
    }
    return 0;
  }

  /// Once the adopted cells are marked as intricate.
  KOKKOS_FORCEINLINE_FUNCTION Region of(const Cell& cell) const {
    if (!medium->mesh.layout.contains(cell)) return 0;
    return !medium->is_free(cell) ? metal_of(cell) : medium->is_intricate(cell) ? adopting(cell) : 0;
  }
};

void mark_adopted(const Model& model, const Bodies& bodies) {
  const grid::Layout layout = model.layout();
  Region* labels = model.medium.labels;
  grid::for_each<1>(
      model.workspace.space, "voltgrid::physics::mark_bridges", layout, KOKKOS_LAMBDA(const Cell& cell) {
        const Region own = labels[cell.at];
        bool uniform = true;
        VOLTGRID_UNROLL
        for (int face = 0; face < 6; ++face)
          if (face < 2 * layout.dimensions) uniform = uniform && labels[layout.across(cell, face).at] == own;
        if (!uniform && own < Medium::intricate && bodies.medium->is_free(cell) && bodies.adopting(cell) != 0)
          labels[cell.at] = own | Medium::intricate;
      });
}

void assemble_stand_in(const Model& model, const Bodies& bodies, double boost, double* pool) {
  const int faces = 2 * model.layout().dimensions;
  const double* exact = model.system.exact;
  grid::for_each_entry<1>(
      model.workspace.space, "voltgrid::physics::stand_in", model.system.catalog,
      KOKKOS_LAMBDA(int slot, const Cell& cell) {
        const Medium& medium = *bodies.medium;
        const Index first = Index{slot} * (faces + 3) * run_length + cell.at % run_length;
        const bool is_free = medium.is_free(cell);
        const Region body = bodies.of(cell);
        double leak = 0;
        for (int face = 0; face < faces; ++face) {
          const Cell next = medium.mesh.layout.across(cell, face);
          double g = 0;
          if (body != 0 && next.at != cell.at && bodies.of(next) == body) {
            g = boost * medium.mesh.area(cell, face) / medium.mesh.step[face / 2];
          } else if (is_free) {
            const Link link = medium.link(cell, face);
            if (link.conductor == 0 || link.conductor == bodies.metal_of(next))
              g = link.g;
            else if (bodies.has_body[link.conductor] == 0)
              leak += link.g;
          } else if (body != 0 && medium.is_free(next)) {
            if (const Link link = medium.link(next, face ^ 1); link.conductor == body) g = link.g;
          }
          pool[first + face * run_length] = g;
        }
        pool[first + faces * run_length] = leak;
        // An adopted cell moves with the body, so the preconditioner adds a Jacobi step for its own freedom.
        pool[first + (faces + 1) * run_length] =
            is_free && body != 0 ? exact[first + (faces + 2) * run_length] : 0;
      });
}

/// From sums of -g x.
void set_voltages(const grid::Space& space, int count, const int* conductors, const double* conductances,
                  const double* charges, const double* sums, double* voltages) {
  grid::for_each_index(
      space, "voltgrid::physics::float_voltages", count, KOKKOS_LAMBDA(Index i) {
        voltages[conductors[i]] =
            ((charges != nullptr ? charges[conductors[i]] : 0) - sums[i]) / conductances[i];
      });
}

}  // namespace

Floating::Floating(Model& model, const Surfaces& surfaces, const Problem& problem)
    : model_(model),
      surfaces_(surfaces),
      infinity_floats_(problem.domain.dimensions == 2 && !problem.domain.axisymmetric &&
                       std::ranges::count(model.medium.sides, Side::Kind::Open) > 0 &&
                       std::ranges::count(model.medium.sides, Side::Kind::Fixed) == 0) {
  std::vector<std::uint8_t> has_body(model.conductors());
  for (int i = 1; i <= model.medium.electrodes; ++i) {
    if (!problem.electrodes[i - 1].charge) continue;
    electrodes_.push_back(i);
    has_body[i] = 1;
  }
  if (!has_bodies()) return;
  has_body_ = model.workspace.upload(has_body);
  boost_ = body_contrast;
  for (const Dielectric& dielectric : problem.dielectrics)
    boost_ = std::max(boost_, body_contrast * dielectric.permittivity);
}

double Floating::contrast() const { return has_bodies() ? body_contrast : 1; }

bool Floating::floats(int conductor) const { return std::ranges::binary_search(attached_, conductor); }

void Floating::mark_bridges() const {
  if (!has_bodies()) return;
  mark_adopted(model_, {model_.device_medium, has_body_});
  model_.fetch_labels();
}

void Floating::attach(bool electrodes) {
  solver::System& system = model_.system;
  grid::Workspace& workspace = model_.workspace;
  attached_ = electrodes ? electrodes_ : std::vector<int>{};
  system.stand_in = nullptr;
  if (!attached_.empty()) {
    const int coefficients = 2 * model_.layout().dimensions + 3;
    system.stand_in =
        workspace.reserve(stand_in_, (Index{system.catalog.count} + 1) * coefficients * run_length);
    assemble_stand_in(model_, {model_.device_medium, has_body_}, boost_, system.stand_in);
  }
  // Multigrid takes a floating infinity as fixed, which costs CG a step or two.
  if (infinity_floats_ && surfaces_.conductance(model_.medium.infinity()) > 0)
    attached_.push_back(model_.medium.infinity());

  system.elimination = attached_.empty() ? nullptr : this;
  if (attached_.empty()) return;
  std::vector<double> conductances(attached_.size());
  std::ranges::transform(attached_, conductances.begin(), [&](int i) { return surfaces_.conductance(i); });
  workspace.upload(attached_, conductors_);
  workspace.upload(conductances, conductances_);
  workspace.reserve(sums_, std::ssize(attached_));
  workspace.upload(std::vector<double>(model_.conductors()), step_voltages_);
}

void Floating::set_charges(const std::vector<double>& charges) {
  if (!attached_.empty()) model_.workspace.upload(charges, charges_);
}

void Floating::follow(const double* x) { follow_values(x, true); }
void Floating::follow_step(const float* step) { follow_values(step, false); }
void Floating::follow_step(const double* step) { follow_values(step, false); }

template <class T>
void Floating::follow_values(const T* x, bool with_sources) {
  const int count = static_cast<int>(attached_.size());
  double* voltages = with_sources ? model_.voltages : step_voltages_.data;
  surfaces_.sum_flux(conductors_.data, count, nullptr, x, sums_.data);
  set_voltages(model_.workspace.space, count, conductors_.data, conductances_.data,
               with_sources ? charges_.data : nullptr, sums_.data, voltages);
  model_.apply(voltages);
}

}  // namespace voltgrid::physics
