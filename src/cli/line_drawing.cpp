#include "cli/line_drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/picture/colors.hpp"
#include "io/run/words.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::cli {
namespace {

struct Conductor {
  std::int64_t rgb;
  const char* name;
  double voltage;
};
constexpr Conductor live{0xff0000, "red", 1}, ground{0x00ff00, "green", 0}, negative{0x0000ff, "blue", -1};
constexpr std::array conductors{live, negative, ground};

bool is_conductor(std::int64_t rgb) {
  return std::ranges::find(conductors, rgb, &Conductor::rgb) != conductors.end();
}

std::map<std::int64_t, double> permittivities(std::span<const std::string> arguments) {
  std::map<std::int64_t, double> table{
      {0xffffff, 1},    {0xffcaca, 1.0006}, {0x8235ef, 2.1},   {0x8e8e8e, 2.2}, {0xff00ff, 2.33},
      {0xffff00, 2.5},  {0xefcc1a, 3.3},    {0xbc7f60, 3.335}, {0xdff788, 3.7}, {0x1aefb3, 4.8},
      {0x696969, 6.15}, {0xdcdcdc, 10.2},   {0xd5a04d, 100}};
  std::map<std::int64_t, double> given;
  for (const std::string_view argument : arguments) {
    const auto refuse = [&](const char* problem) {
      throw InputError(fmt::format("-d {}: {}", argument, problem));
    };
    const std::size_t equals = argument.find('=');
    const auto rgb = io::parse_color(argument.substr(0, equals));
    const auto value =
        equals == std::string_view::npos ? std::nullopt : io::parse_number(argument.substr(equals + 1));
    if (!rgb || !value) refuse("write a colour and a relative permittivity, as in -d caff00=4.4");
    if (*value <= 0) refuse("a permittivity must be positive");
    if (is_conductor(*rgb)) refuse("that colour is a conductor");
    if (given.try_emplace(*rgb, *value).first->second != *value) refuse("that colour has another -d already");
  }
  given.merge(table);
  return given;
}

Domain domain_of(const io::Extent& extent) {
  return {.dimensions = extent.dimensions, .cells = extent.cells};
}

}  // namespace

io::BuiltProblem read_line_drawing(const std::filesystem::path& file,
                                   std::span<const std::string> dielectrics,
                                   const std::function<void(const Domain&)>& admit) {
  const auto table = permittivities(dielectrics);
  std::vector<std::int64_t> expected{live.rgb, ground.rgb, negative.rgb};
  for (const auto& [rgb, permittivity] : table) expected.push_back(rgb);
  const io::Partition colors = io::find_colors(
      io::read_picture(file, "labels", [&](const io::Extent& extent) { admit(domain_of(extent)); }),
      expected);
  const std::vector<io::Part>& parts = colors.parts;

  io::BuiltProblem built;
  Problem& problem = built.problem;
  problem.domain = domain_of(colors.extent);
  problem.sides.fill({Side::Kind::Insulating});
  std::vector<Region> region_of_part(parts.size());
  for (const Conductor& conductor : conductors) {
    const auto part = std::ranges::find(parts, conductor.rgb, &io::Part::value);
    if (part == parts.end() && conductor.rgb == negative.rgb) continue;
    if (part == parts.end())
      throw InputError(fmt::format("{} has no {} conductor: draw it in pure {} ({})", file.string(),
                                   conductor.rgb == live.rgb ? "live" : "ground", conductor.name,
                                   io::color_text(conductor.rgb)));
    problem.electrodes.push_back({conductor.name, conductor.voltage, {}, {}});
    region_of_part[part - parts.begin()] = static_cast<Region>(problem.electrodes.size());
  }

  for (std::size_t p = 0; p < parts.size(); ++p) {
    if (is_conductor(parts[p].value)) continue;
    const std::string color = io::color_text(parts[p].value);
    const auto known = table.find(parts[p].value);
    if (known == table.end())
      throw InputError(
          fmt::format("{}: the colour {} at pixel {} is neither a conductor nor a known dielectric; "
                      "give its permittivity with -d {}=Er",
                      file.string(), color, io::pixel_text(parts[p].inside, 2), color.substr(1)));
    built.notes.push_back(fmt::format("{} has a relative permittivity of {:g}.", color, known->second));
    if (known->second == 1) continue;
    problem.dielectrics.push_back({color, known->second, {}});
    region_of_part[p] = static_cast<Region>(problem.electrodes.size() + problem.dielectrics.size());
  }
  problem.regions = colors.paint(region_of_part);
  if (colors.soft_pixels > 0)
    built.notes.push_back(
        fmt::format("{} pixels on soft edges went to the nearer colour.", colors.soft_pixels));
  return built;
}

}  // namespace voltgrid::cli
