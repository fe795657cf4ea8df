#include "cli/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/result/columns.hpp"
#include "io/result/fields.hpp"

namespace voltgrid::cli {
namespace {

constexpr std::size_t most_rows = 40, most_columns = 8;

/// Joins what `describe` says of 0 to count - 1.
template <class Describe>
std::string listed(int count, const char* separator, Describe describe) {
  std::string text;
  for (int i = 0; i < count; ++i) text += (i > 0 ? separator : "") + describe(i);
  return text;
}

std::string coordinate_text(double metres, int axis, const Domain& domain, const io::LengthUnit& unit) {
  const bool round_off = std::abs(metres) < 1e-9 * domain.cell_size[axis];
  return fmt::format("{:.8g}", round_off ? 0 : metres / unit.metres);
}

std::string place_text(const Point& place, const Domain& domain, const io::LengthUnit& unit) {
  const auto coordinate = [&](int axis) { return coordinate_text(place[axis], axis, domain, unit); };
  return fmt::format("({}) {}", listed(domain.dimensions, ", ", coordinate), unit.name);
}

std::string side_text(const Side& side) {
  switch (side.kind) {
    case Side::Kind::Fixed:
      return side.voltage == 0 ? "grounded" : fmt::format("at {:g} V", side.voltage);
    case Side::Kind::Insulating:
      return "insulating";
    case Side::Kind::Periodic:
      return "periodic";
    case Side::Kind::Open:
      break;
  }
  return "open";
}

std::string convergence_text(const Convergence& convergence) {
  const bool counted = convergence.ending == Convergence::Ending::Counted;
  return fmt::format("{} {} iteration{}{}: relative residual {:.2g}, error about {:.2g} V",
                     convergence.converged ? "converged in" : "NOT CONVERGED after", convergence.iterations,
                     convergence.iterations == 1 ? "" : "s", counted ? " (a fixed count)" : "",
                     convergence.relative_residual, convergence.error_estimate);
}

std::string or_undefined(const std::optional<double>& value, const std::string& unit = "") {
  return value ? fmt::format("{:.6g}{}", *value, unit) : "undefined";
}

void print_electrodes(const io::Summary& summary, const io::Run& run) {
  const std::size_t count = summary.electrodes.size();
  if (count == 0) return;
  std::vector<std::vector<std::string>> rows{
      {"electrode", "voltage (V)", "charge (" + io::unit_in(summary.domain, "C") + ")"}};
  for (std::size_t e = 0; e < std::min(count, most_rows); ++e) {
    const ElectrodeState& state = summary.measurements->electrodes[e];
    rows.push_back({summary.electrodes[e] + (run.electrodes[e].charge ? " (floating)" : ""),
                    fmt::format("{:.6g}", state.voltage), or_undefined(state.charge)});
  }
  print_table(rows);
  if (count > most_rows) fmt::print("and {} more; --json lists all\n", count - most_rows);
}

void print_capacitance(const io::Summary& summary, double tolerance) {
  const std::vector<std::string>& names = summary.electrodes;
  if (names.empty() || names.size() > most_columns) return;
  std::vector<std::vector<std::string>> rows{
      {"mutual capacitance (" + io::unit_in(summary.domain, "F") + ")"}};
  for (std::size_t row = 0; row < names.size(); ++row) {
    rows.front().push_back(names[row]);
    rows.push_back({names[row]});
    // A shielded electrode's zero comes out as the solve's error, of either sign.
    const double noise = 10 * tolerance * summary.capacitance->maxwell[row][row];
    for (const double value : summary.capacitance->mutual[row])
      rows.back().push_back(std::abs(value) < noise ? "about 0" : or_undefined(value));
  }
  print_table(rows);
  fmt::print("The diagonal is the capacitance to ground.\n");
}

}  // namespace

void print_item(const std::string& heading, const std::string& text) {
  fmt::print("{:<11}{}\n", heading, text);
}

void print_table(const std::vector<std::vector<std::string>>& rows) {
  fmt::print("\n{}", io::in_columns(rows, true));
}

std::string device_text(const grid::DeviceInfo& device) {
  const std::string text = device.backend + " on " + device.name;
  return device.is_gpu ? text
                       : fmt::format("{}, {} thread{}", text, device.threads, device.threads == 1 ? "" : "s");
}

std::string contact_text(const Contact& contact, const Domain& domain, const io::LengthUnit& unit) {
  return fmt::format("{} and {} meet at {}", contact.first, contact.second,
                     place_text(contact.place, domain, unit));
}

void print_domain(const Domain& domain, const io::Run& run) {
  const io::LengthUnit& unit = run.length_unit;
  const auto size = [&](int axis) { return fmt::format("{:g}", domain.cell_size[axis] / unit.metres); };
  const auto extent = [&](int axis) {
    const double end = domain.origin[axis] + domain.cells[axis] * domain.cell_size[axis];
    return fmt::format("{} from {} to {}", io::axis_names[axis],
                       coordinate_text(domain.origin[axis], axis, domain, unit),
                       coordinate_text(end, axis, domain, unit));
  };
  const auto side = [&](int index) {
    const bool is_axis = domain.axisymmetric && index == 2;
    return fmt::format("{} {}", side_names[index], is_axis ? "is the axis" : side_text(run.sides[index]));
  };
  print_item("Grid", fmt::format("{} cells of {} {}{}; metal surfaces on cell {}",
                                 io::size_text({domain.dimensions, domain.cells}),
                                 listed(domain.dimensions, " x ", size), unit.name,
                                 domain.axisymmetric ? ", axisymmetric about x" : "",
                                 run.geometry.surface == Surface::Edge ? "edges" : "centres"));
  print_item("Extent", listed(domain.dimensions, ", ", extent) + ' ' + unit.name);
  print_item("Sides", listed(2 * domain.dimensions, ", ", side));
}

void print_summary(const io::Summary& summary, const io::Run& run,
                   std::span<const std::filesystem::path> files) {
  const Domain& domain = summary.domain;
  const Measurements& measured = *summary.measurements;
  print_domain(domain, run);
  for (const std::string& note : summary.notes) print_item("Note", note);
  print_item("Solve", convergence_text(summary.convergence));
  print_item("Field", fmt::format("at most {:.6g} V/m, at {}", measured.max_field,
                                  place_text(measured.max_field_place, domain, run.length_unit)));
  print_item("Energy", or_undefined(measured.energy, ' ' + io::unit_in(domain, "J")));
  for (std::size_t c = 0; c < std::min(measured.contacts.size(), most_rows); ++c)
    print_item("Contact", contact_text(measured.contacts[c], domain, run.length_unit) +
                              " at different voltages, which leaves charge and energy undefined");

  print_electrodes(summary, run);
  if (summary.capacitance) print_capacitance(summary, run.solver.tolerance);

  const io::Seconds& seconds = *summary.seconds;
  fmt::print("\n");
  print_item("Device",
             fmt::format("{}{}; {:.1f} MB",
                         summary.ranks > 1 ? fmt::format("{} ranks, each with ", summary.ranks) : "",
                         device_text(summary.device), static_cast<double>(summary.memory_bytes) / 1e6));
  print_item(
      "Time",
      fmt::format("{:.3f} s: start-up {:.3f}, read {:.3f}, setup {:.4f}, solve {:.4f}, write {:.3f}",
                  seconds.total, seconds.startup, seconds.read, seconds.setup, seconds.solve, seconds.write));
  print_item("Wrote", listed(static_cast<int>(files.size()), ", ", [&](int i) { return files[i].string(); }));
}

}  // namespace voltgrid::cli
