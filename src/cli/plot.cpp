#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/report.hpp"
#include "io/plot/field_plot.hpp"
#include "io/result/result_reader.hpp"
#include "io/run/words.hpp"

namespace voltgrid::cli {
namespace {

/// "y" for the middle, or "y=1.5" in the run's unit of length.
plot::Slice parse_slice(std::string_view text, const Domain& domain, const io::LengthUnit& unit) {
  const auto refuse = [&](const std::string& problem) {
    throw InputError(fmt::format("--slice {}: {}", text, problem));
  };
  if (domain.dimensions != 3) refuse("this result is not 3D");
  const std::size_t equals = text.find('=');
  const auto normal =
      static_cast<int>(std::ranges::find(io::axis_names, text.substr(0, equals)) - io::axis_names.begin());
  if (normal == 3) refuse("write x, y or z, or a position such as z=1.5");
  const int cells = domain.cells[normal];
  if (equals == std::string_view::npos) return {normal, cells / 2};

  const auto position = io::parse_number(text.substr(equals + 1));
  if (!position) refuse("write the position as a number, in " + unit.name);
  const double from = domain.origin[normal] / unit.metres, size = domain.cell_size[normal] / unit.metres;
  const double index = (*position - from) / size;
  constexpr double round_off = 1e-6;
  if (index < -round_off || index > cells + round_off)
    refuse(fmt::format("the domain runs from {:g} to {:g} {}", from, from + cells * size, unit.name));
  return {normal, std::min(static_cast<int>(index + round_off), cells - 1)};
}

io::LayerReader<double> unit_potential(const io::StoredResult& result, const std::string& name) {
  if (result.unit_potentials.empty())
    throw InputError("this result has no unit potentials; solve with --set output.unit_potentials=true");
  const auto found = std::ranges::find(result.electrodes, name);
  if (found == result.electrodes.end())
    throw InputError("there is no electrode " + name + "; " + io::suggestion(name, result.electrodes));
  return result.unit_potentials[found - result.electrodes.begin()];
}

plot::PlotOptions plot_options(const PlotArguments& arguments, const io::StoredResult& result) {
  plot::PlotOptions options;
  options.title = arguments.title.value_or(
      std::filesystem::path(arguments.result).stem().string() +
      (arguments.unit_potential ? ": " + *arguments.unit_potential + " at 1 V" : ""));
  options.length_unit = result.provenance.length_unit;
  if (arguments.field) options.quantity = plot::Quantity::FieldStrength;
  options.logarithmic = arguments.logarithmic;
  options.contours = arguments.contours.value_or(options.contours);
  options.size = arguments.size.value_or(options.size);
  if (!arguments.slice.empty())
    options.slice = parse_slice(arguments.slice, result.fields.domain, options.length_unit);
  if (!arguments.range.empty()) {
    const double low = arguments.range[0], high = arguments.range[1];
    if (!std::isnormal(high - low) || high - low <= 1e-12 * std::abs(high))
      throw InputError("--range takes the lowest value and then a higher one");
    if (options.logarithmic && low <= 0) throw InputError("with --log, --range must be above zero");
    options.range = {low, high};
  }
  return options;
}

}  // namespace

void plot(const PlotArguments& arguments) {
  const io::StoredResult result = io::read_result(arguments.result);
  io::Fields fields = result.fields;
  if (arguments.unit_potential) fields.potential = unit_potential(result, *arguments.unit_potential);
  if (arguments.field ? !fields.field : !fields.potential)
    throw InputError(fmt::format("{} has no {}; solve with it in output.fields", arguments.result,
                                 arguments.field ? "electric_field" : "potential"));
  const plot::PlotOptions options = plot_options(arguments, result);

  std::filesystem::path path = arguments.output;
  if (path.empty())
    path = beside(std::filesystem::path(arguments.result).filename(),
                  arguments.field ? ".field.png" : ".potential.png");
  require_png_name(path);
  io::PendingFiles files({arguments.result});
  files.add(path).write(plot::FieldPlot(fields, options).draw().canvas.png());
  files.commit();
  print_item("Wrote", path.string());
}

}  // namespace voltgrid::cli
