#include "physics/surfaces.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace voltgrid::physics {
namespace {

struct Record {
  Surfaces::Touch touch;
  Region conductor, other;     ///< `other` is a conductor that this one meets here, or 0.
  std::uint8_t face, towards;  ///< The meeting is on the edge between these faces.
};

/// 0 if the link across that face is not cut. Only a rank's own cells have their links listed.
KOKKOS_INLINE_FUNCTION Region conductor_across(const Medium& medium, const CutLinks& cut, const Cell& cell,
                                               int face) {
  if (!medium.is_free(cell)) return 0;
  return medium.mesh.layout.owns(cell) ? cut.conductor(cell.at, face) : medium.link(cell, face).conductor;
}

/// The other conductor cuts a link of this cell at right angles, the parallel link of a neighbour, or this
/// link from its other end.
KOKKOS_INLINE_FUNCTION Record record_of(const Medium& medium, const CutLinks& cut, const Cell& cell,
                                        const Link& link) {
  Record record{{cell.at, link.g}, link.conductor, 0, link.face, link.face};
  if (link.conductor == medium.infinity()) return record;
  const grid::Layout& layout = medium.mesh.layout;
  for (int face = 0; face < 2 * layout.dimensions; ++face) {
    const Cell next = layout.across(cell, face);
    Region other = 0;
    if (face / 2 != link.face / 2) {
      other = cut.conductor(cell.at, face);
      if (other == 0) other = conductor_across(medium, cut, next, link.face);
    } else if (face == link.face && layout.contains(next)) {
      other = medium.is_free(next) ? conductor_across(medium, cut, next, face ^ 1) : medium.region(next);
    } else if (face == link.face && medium.sides[face] == Side::Kind::Fixed) {
      other = medium.side_conductor(face);
    }
    if (other == 0 || other == link.conductor || other == medium.infinity()) continue;
    record.other = other;
    record.towards = static_cast<std::uint8_t>(face);
  }
  return record;
}

/// In the order of the cells.
std::vector<Record> list_records(const Model& model, int* starts) {
  const grid::Space& space = model.workspace.space;
  const grid::Layout layout = model.layout();
  const Medium* medium = model.device_medium;
  const CutLinks cut = model.cut;
  const Index runs = layout.runs();
  grid::for_each<grid::run_length>(
      space, "voltgrid::physics::count_touches", layout, KOKKOS_LAMBDA(const Cell& run) {
        const CutLinks::Range links = cut.of(run.at, grid::run_length);
        starts[layout.number_of(run)] = static_cast<int>(links.last - links.first);
      });
  const Index count = grid::counts_to_starts(space, starts, runs);
  auto* records = model.workspace.scratch<Record>(count + 1);
  grid::for_each<grid::run_length>(
      space, "voltgrid::physics::list_touches", layout, KOKKOS_LAMBDA(Cell cell) {
        const int* start = starts + layout.number_of(cell);
        for (int next = start[0]; next < start[1]; ++cell.x, ++cell.at)
          for (const Link& link : cut.of(cell.at)) records[next++] = record_of(*medium, cut, cell, link);
      });
  return model.workspace.download(records, count);
}

struct Found {
  Index cell;  ///< Its number in the whole grid.
  Surfaces::Meeting meeting;
};

Found meeting_of(const Mesh& mesh, const Record& record) {
  const grid::Layout& layout = mesh.layout;
  const Index offset = record.touch.at - layout.offset(0, layout.low[1], layout.low[2]);
  const Index z = layout.dimensions == 3 ? offset / layout.plane_stride : 0,
              in_plane = offset - z * layout.plane_stride;
  const Cell cell = layout.cell(static_cast<int>(in_plane % layout.row_stride),
                                layout.low[1] + static_cast<int>(in_plane / layout.row_stride),
                                layout.low[2] + static_cast<int>(z));
  const auto [first, second] = std::minmax(record.conductor, record.other);
  return {(Index{cell.z} * layout.cells[1] + cell.y) * layout.cells[0] + cell.x,
          {first, second,
           mesh.to_metres(mesh.centre(cell)
                              .with(record.face / 2, mesh.place(cell, record.face))
                              .with(record.towards / 2, mesh.place(cell, record.towards)))}};
}

/// The first place at which each pair meets.
std::vector<Surfaces::Meeting> first_meetings(const Model& model, const std::vector<Record>& records) {
  std::set<std::pair<Region, Region>> pairs;
  std::vector<Found> found;
  for (const Record& record : records)
    if (record.other != 0 && pairs.insert(std::minmax(record.conductor, record.other)).second)
      found.push_back(meeting_of(model.medium.mesh, record));
  found = grid::joined(model.workspace.ranks, std::move(found));
  std::ranges::stable_sort(found, {}, &Found::cell);

  std::vector<Surfaces::Meeting> meetings;
  pairs.clear();
  for (const auto& [cell, meeting] : found)
    if (pairs.emplace(meeting.first, meeting.second).second) meetings.push_back(meeting);
  return meetings;
}

}  // namespace

void Surfaces::collect() {
  grid::Workspace& workspace = model_.workspace;
  const std::vector<Record> records =
      list_records(model_, workspace.reserve(run_starts_, model_.layout().runs() + 1));

  // A stable counting sort, which fixes the order of every later sum.
  std::vector<int> starts(model_.conductors() + 1);
  for (const Record& record : records) ++starts[record.conductor + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  workspace.upload(starts, starts_);

  std::vector<Touch> touches(records.size());
  conductances_.assign(model_.conductors(), 0);
  for (const Record& record : records) {
    touches[starts[record.conductor]++] = record.touch;
    conductances_[record.conductor] += record.touch.g;
  }
  workspace.upload(touches, touches_);
  grid::add_up(workspace.ranks, conductances_);
  meetings_ = first_meetings(model_, records);
}

template <class T>
void Surfaces::sum_flux(const int* conductors, int count, const double* bases, const T* x,
                        double* sums) const {
  using Teams = Kokkos::TeamPolicy<grid::Space>;
  const Touch* touches = touches_.data;
  const int* starts = starts_.data;
  Kokkos::parallel_for(
      "voltgrid::physics::sum_flux", Teams(model_.workspace.space, count, grid::on_gpu ? 256 : 1),
      KOKKOS_LAMBDA(const Teams::member_type& team) {
        const int conductor = conductors != nullptr ? conductors[team.league_rank()] : team.league_rank();
        const double base = bases != nullptr ? bases[conductor] : 0;
        double sum = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, starts[conductor], starts[conductor + 1]),
            [&](int i, double& part) { part += touches[i].g * (base - x[touches[i].at]); }, sum);
        if (team.team_rank() == 0) sums[team.league_rank()] = sum;
      });
  grid::add_up_on_device(model_.workspace, sums, count);
}

template void Surfaces::sum_flux(const int*, int, const double*, const float*, double*) const;
template void Surfaces::sum_flux(const int*, int, const double*, const double*, double*) const;

std::vector<double> Surfaces::charges(const double* x) {
  std::vector<double> result(model_.conductors());
  model_.workspace.fetch(std::span(result), [&](double* sums) {
    sum_flux(nullptr, model_.conductors(), model_.voltages, x, sums);
  });
  return result;
}

}  // namespace voltgrid::physics
