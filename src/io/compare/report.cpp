#include "io/compare/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/compare/chart.hpp"
#include "io/compare/table.hpp"

namespace voltgrid::io::compare {
namespace {

constexpr const char* head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>voltgrid benchmarks</title><style>
body { font: 15px/1.4 system-ui, sans-serif; color: #1c2127; background: white; max-width: 1120px; margin: auto; padding: 1em }
h2 { margin: 1.5em 0 .3em }
p { margin: .3em 0; color: #505a64 }
summary { cursor: pointer; font-weight: 600; margin: .6em 0 }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 14px }
th, td { padding: .2em .8em; border-bottom: 1px solid #dde2e6; text-align: left }
.numeric :is(th, td):not(:first-child) { text-align: right; white-space: pre; min-width: 8em }
td[style] { background: linear-gradient(to right, #bfdcf0 var(--share), #f3f5f7 0) padding-box; border-left: 6px solid white }
.legend { position: sticky; top: 0; background: white; padding: .4em 0 }
.legend span { margin-right: 1.5em; font-weight: 600 }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(260px, 1fr)); gap: 1em }
figure { margin: 0 }
figcaption { text-align: center; font-size: 14px }
text { font-size: 13px; fill: #505a64 }
tspan { font-size: 10px }
.grid { stroke: #dde2e6 }
polyline { fill: none; stroke: currentColor; stroke-width: 2 }
circle { fill: currentColor; stroke: currentColor }
.dashed polyline { stroke-dasharray: 4 3; stroke-width: 1.5 }
.dashed circle { fill: white }
</style></head><body><h1>voltgrid benchmarks</h1>
)";

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const char* color_of(std::size_t device) {
  constexpr std::array colors{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};
  return colors[device % colors.size()];
}

/// For an element's content.
std::string escaped(const std::string& text) {
  std::string html;
  for (const char c : text) html += c == '&' ? "&amp;" : c == '<' ? "&lt;" : std::string(1, c);
  return html;
}

std::string grid_of(const Table& table) {
  if (table.rows.empty()) return "";
  std::string html =
      fmt::format(R"(<div class="scroll"><table class="{}"><tr>)", table.numeric ? "numeric" : "");
  for (const std::string& column : table.columns) html += fmt::format("<th>{}</th>", escaped(column));
  for (const auto& row : table.rows) {
    html += "</tr>\n<tr>";
    for (const auto& [text, share] : row)
      html +=
          fmt::format("<td{}>{}</td>", share ? fmt::format(R"( style="--share:{:.0f}%")", 100 * *share) : "",
                      escaped(text));
  }
  return html + "</tr></table></div>\n";
}

std::string section(const Table& table) {
  return fmt::format("<h2>{}</h2><p>{}</p>{}", escaped(table.title), escaped(table.note), grid_of(table));
}

std::string folded(const std::string& title, const std::string& html, bool open = false) {
  return fmt::format("<details{}><summary>{}</summary>{}</details>\n", open ? " open" : "", escaped(title),
                     html);
}

using Rate = std::optional<double> Measurement::*;

Curve curve_of(const Series& series, std::size_t device, Rate rate, const std::string& unit) {
  Curve curve{color_of(device), series.name.starts_with("peer/"), {}};
  for (const Row& row : series.rows)
    if (const Measurement* one = row.on[device]; one && one->*rate && row.cells > 0)
      curve.points.push_back({row.cells, *(one->*rate),
                              fmt::format("{}: {}, {}", escaped(row.name), with_prefix(*(one->*rate), unit),
                                          with_prefix(one->seconds, "s"))});
  return curve;
}

/// Adds a peer's points to a curve that keeps the fastest at each size.
void keep_fastest(Curve& best, const Curve& peer) {
  for (const Curve::Point& point : peer.points) {
    const auto place = std::ranges::lower_bound(best.points, point.x, {}, &Curve::Point::x);
    if (place == best.points.end() || place->x != point.x)
      best.points.insert(place, point);
    else if (point.y > place->y)
      *place = point;
  }
}

std::string figure_of(const Series& series, const Comparison& comparison) {
  const bool bytes = series.name == "triad";
  const Rate rate = bytes ? &Measurement::bytes_per_second : &Measurement::cells_per_second;
  const std::string unit = bytes ? "B/s" : "cells/s";
  std::vector<Curve> curves;
  for (std::size_t device = 0; device < comparison.devices().size(); ++device) {
    Curve peers{color_of(device), true, {}};
    for (const Series& other : comparison.series())
      if (other.name.starts_with("peer/") && other.name.ends_with('/' + series.name) &&
          other.dimensions == series.dimensions)
        keep_fastest(peers, curve_of(other, device, rate, unit));
    curves.push_back(peers);
    curves.push_back(curve_of(series, device, rate, unit));
  }
  const std::string chart = log_chart(curves, "cells", bytes ? "bytes a second" : "cells a second");
  if (chart.empty()) return "";
  return fmt::format("<figure><figcaption>{}, {}D</figcaption>{}</figure>\n", escaped(series.name),
                     series.dimensions, chart);
}

std::string throughput_section(const Comparison& comparison) {
  std::string html =
      "<h2>Throughput against size</h2><p>Higher is better. Point at a mark for its figures. A dashed line "
      "is "
      "the fastest peer on that machine's processor.</p><div><div class=\"legend\">";
  std::size_t device = 0;
  for (const std::string& label : labels(comparison))
    html += fmt::format(R"(<span style="color:{}">● {}</span>)", color_of(device++), escaped(label));
  html += "</div>";

  std::map<std::string, std::string> figures;
  std::vector<std::string> groups{"solve"};
  for (const Series& series : comparison.series()) {
    const std::string group = series.name.substr(0, series.name.find('/'));
    if (std::ranges::count(groups, group) == 0) groups.push_back(group);
    figures[group] += figure_of(series, comparison);
  }
  std::erase_if(groups, [&](const std::string& group) { return figures[group].empty(); });
  for (const std::string& group : groups)
    html += folded(group, R"(<div class="charts">)" + figures[group] + "</div>", group == groups.front());
  return html + "</div>";
}

}  // namespace

std::string text_report(const Comparison& comparison, std::span<const Verdict> verdicts, bool every_size) {
  std::string text = as_text(device_table(comparison));
  for (const Table& table : {time_table(comparison, every_size), bandwidth_table(comparison, every_size),
                             failure_table(comparison)})
    if (!table.rows.empty()) text += '\n' + as_text(table);
  for (const Verdict& verdict : verdicts) text += '\n' + as_text(verdict_table(verdict));
  return text;
}

std::string html_report(const Comparison& comparison, std::span<const Verdict> verdicts) {
  std::string html = head + section(device_table(comparison));
  for (const Verdict& verdict : verdicts) html += section(verdict_table(verdict));
  if (const Table failures = failure_table(comparison); !failures.rows.empty()) html += section(failures);
  html += throughput_section(comparison);
  for (const auto table_of : {bandwidth_table, time_table})
    if (const Table all = table_of(comparison, true); !all.rows.empty())
      html += section(table_of(comparison, false)) + folded("Every size", grid_of(all));
  return html + "</body></html>\n";
}

}  // namespace voltgrid::io::compare
