#include "io/compare/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "io/result/columns.hpp"

namespace voltgrid::io::compare {
namespace {

std::vector<const Row*> rows_of(const Comparison& comparison, bool every_size) {
  std::vector<const Row*> rows;
  for (const Series& series : comparison.series())
    for (const Row& row : series.rows)
      if (every_size || &row == &series.headline()) rows.push_back(&row);
  return rows;
}

std::vector<std::string> device_columns(const Comparison& comparison) {
  std::vector<std::string> columns = labels(comparison);
  columns.insert(columns.begin(), "benchmark");
  return columns;
}

/// The benchmark's name, and `show` of each device's measurement.
template <class Show>
std::vector<Cell> cells_of(const Row& row, const Show& show) {
  std::vector<Cell> cells{{row.name}};
  for (const Measurement* one : row.on)
    cells.push_back(one == nullptr ? Cell{"-"} : one->error ? Cell{"failed"} : show(*one));
  return cells;
}

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

Cell time_cell(const Measurement& one) {
  const std::string time = with_prefix(one.seconds, "s");
  return {one.noise ? fmt::format("{} ±{:>4.1f}%", time, 100 * *one.noise) : time};
}

Cell bandwidth_cell(const Measurement& one) {
  if (!one.bytes_per_second) return {"-"};
  const std::string rate = with_prefix(*one.bytes_per_second, "B/s");
  if (!one.share_of_triad) return {rate};
  return {fmt::format("{} {:>4}", rate, percent(*one.share_of_triad)), one.share_of_triad};
}

}  // namespace

std::string with_prefix(double value, const std::string& unit) {
  constexpr std::array prefixes{"n", "µ", "m", "", "k", "M", "G", "T", "P"};
  std::size_t prefix = 0;
  for (value *= 1e9; value >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
  const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f} {}{}", value, decimals, prefixes[prefix], unit);
}

std::vector<std::string> labels(const Comparison& comparison) {
  std::vector<std::string> stems, paths;
  for (const Results& device : comparison.devices()) {
    stems.push_back(device.file.stem().string());
    paths.push_back(device.file.string());
  }
  return std::set(stems.begin(), stems.end()).size() == stems.size() ? stems : paths;
}

Table device_table(const Comparison& comparison) {
  Table table{
      "Devices", "", {"name", "device", "back end", "driver", "compiler", "Kokkos", "commit"}, {}, false};
  const std::vector<std::string> names = labels(comparison);
  for (const Results& device : comparison.devices()) {
    std::vector<Cell> cells{{names[table.rows.size()]}, {device.device}};
    for (const char* key : {"backend", "driver", "compiler", "kokkos_version", "commit"})
      cells.push_back({device.about(key)});
    table.rows.push_back(cells);
  }
  return table;
}

Table time_table(const Comparison& comparison, bool every_size) {
  Table table{"Time", "The median of the repetitions, ± its standard error.", device_columns(comparison), {}};
  for (const Row* row : rows_of(comparison, every_size)) table.rows.push_back(cells_of(*row, time_cell));
  return table;
}

Table bandwidth_table(const Comparison& comparison, bool every_size) {
  Table table{"Share of bandwidth",
              "Bytes a second, and their share of the same device's triad.",
              device_columns(comparison),
              {}};
  const bool several = comparison.devices().size() > 1;
  if (several) {
    table.note += " Portability is the harmonic mean of the shares (Pennycook et al.).";
    table.columns.emplace_back("portability");
  }
  for (const Row* row : rows_of(comparison, every_size)) {
    if (std::ranges::none_of(row->on, [](const Measurement* one) { return one && one->bytes_per_second; }))
      continue;
    table.rows.push_back(cells_of(*row, bandwidth_cell));
    if (const auto figure = row->portability(); several)
      table.rows.back().push_back({figure ? percent(*figure) : "-", figure});
  }
  return table;
}

Table failure_table(const Comparison& comparison) {
  Table table{"Failures", "", {"benchmark", "device", "error"}, {}, false};
  const std::vector<std::string> names = labels(comparison);
  for (const Row* row : rows_of(comparison, true))
    for (std::size_t device = 0; device < names.size(); ++device)
      if (const Measurement* one = row->on[device]; one && one->error)
        table.rows.push_back({{row->name}, {names[device]}, {*one->error}});
  return table;
}

Table verdict_table(const Verdict& verdict) {
  Table table{fmt::format("{} against the baseline {}", verdict.file.string(), verdict.baseline.string()),
              fmt::format("{} of {} benchmarks regressed.", verdict.regressions.size(), verdict.compared),
              {"benchmark", "before", "now", "change", "allowed"},
              {}};
  if (verdict.not_run > 0)
    table.note += fmt::format(" {} more of the baseline were not run.", verdict.not_run);
  if (verdict.without_noise > 0)
    table.note +=
        fmt::format(" The noise of {} is unknown: use --benchmark_repetitions.", verdict.without_noise);
  for (const auto& [name, before, now, allowed] : verdict.regressions)
    table.rows.push_back({{name},
                          time_cell(before),
                          now.error ? Cell{"failed"} : time_cell(now),
                          {now.error ? "-" : "+" + percent(now.seconds / before.seconds - 1)},
                          {"+" + percent(allowed)}});
  return table;
}

std::string as_text(const Table& table) {
  std::string text = table.title + '\n' + (table.note.empty() ? "" : table.note + '\n');
  if (table.rows.empty()) return text;
  std::vector<std::vector<std::string>> lines{table.columns};
  for (const auto& row : table.rows)
    std::ranges::transform(row, std::back_inserter(lines.emplace_back()), &Cell::text);
  return text + in_columns(lines, table.numeric, "  ");
}

}  // namespace voltgrid::io::compare
