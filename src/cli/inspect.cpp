#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/report.hpp"
#include "io/picture/colors.hpp"
#include "io/picture/labels.hpp"
#include "io/plot/numbered_plot.hpp"
#include "io/run/parse.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_listed = 200;

/// A picture divided by one kind of selector.
struct Reading {
  std::string selector;  ///< "blob", "color" or "label"
  io::Partition partition;
  std::vector<std::string> doubts;

  [[nodiscard]] bool needs_entry(const io::Part& part) const { return part.value != 0; }
  [[nodiscard]] std::string name_of(const io::Part& part) const {
    return selector == "color" ? io::color_text(part.value) : std::to_string(part.value);
  }
};

Reading divide(const io::Picture& picture, const InspectArguments& arguments) {
  const io::BlobOptions& options = arguments.blobs;
  const bool as_blobs =
      arguments.reading == "blobs" || options.invert || options.min_blob || options.threshold;
  if (as_blobs && !arguments.reading.empty() && arguments.reading != "blobs")
    throw InputError("--invert, --min-blob and --threshold are for blobs, not for " + arguments.reading);
  if (arguments.reading == "labels") return {"label", io::find_labels(picture), {}};
  if (arguments.reading == "colors" || (!as_blobs && io::has_color(picture)))
    return {"color", io::find_colors(picture), {}};

  io::Blobs blobs = io::find_blobs(picture, options);
  if (!as_blobs && !blobs.doubts.grey_areas.empty())
    if (io::Partition labels = io::find_labels(picture); labels.parts.size() <= max_regions)
      return {"label",
              std::move(labels),
              {"The picture has grey areas, so each grey value is a label. For black and white, give "
               "--threshold."}};
  std::vector<std::string> doubts{blobs.doubts.grey_areas, blobs.doubts.mostly_white, blobs.doubts.specks};
  std::erase(doubts, "");
  return {"blob", std::move(blobs.partition), doubts};
}

std::string json_string(const std::string& text) { return io::json_text(io::Json(text)); }

std::string geometry_text(const InspectArguments& arguments, const fs::path& run_file) {
  const fs::path folder = fs::absolute(run_file).parent_path();
  fs::path picture =
      fs::absolute(arguments.picture).lexically_normal().lexically_proximate(folder.lexically_normal());
  // ".." leads elsewhere from a folder that is a link.
  if (std::error_code absent; !fs::equivalent(folder / picture, arguments.picture, absent))
    picture = fs::proximate(arguments.picture, folder);
  std::string text = R"("file": )" + json_string(picture.string()) + R"(, "cell_size": 1)";
  if (arguments.dataset != InspectArguments{}.dataset)
    text += R"(, "dataset": )" + json_string(arguments.dataset);
  const io::BlobOptions& blobs = arguments.blobs;
  if (blobs.invert) text += fmt::format(R"(, "invert": {})", *blobs.invert);
  if (blobs.min_blob) text += fmt::format(R"(, "min_blob": {})", *blobs.min_blob);
  if (blobs.threshold) text += fmt::format(R"(, "threshold": {})", *blobs.threshold);
  return text;
}

std::string list_text(const std::vector<std::string>& entries) {
  return entries.empty() ? "[]" : fmt::format("[\n    {}\n  ]", fmt::join(entries, ",\n    "));
}

/// Plain JSON that solves as it is: the first electrode at 1 V, the others at 0 V, and white among colours
/// as empty space.
std::string starter_run(const Reading& reading, const InspectArguments& arguments, const fs::path& run_file) {
  std::vector<std::string> electrodes, dielectrics;
  for (const io::Part& part : reading.partition.parts) {
    if (!reading.needs_entry(part)) continue;
    if (reading.selector == "blob" && electrodes.size() == most_listed) {
      electrodes.emplace_back(R"({"name": "rest", "blob": "rest", "voltage": 0})");
      break;
    }
    const bool color = reading.selector == "color";
    const std::string name = reading.name_of(part);
    const std::string entry = fmt::format(R"("name": "{0}_{1}", "{0}": {2})", reading.selector,
                                          name.substr(color ? 1 : 0), color ? json_string(name) : name);
    if (color && part.value == 0xffffff && reading.partition.parts.size() > 1)
      dielectrics.push_back(fmt::format(R"({{{}, "permittivity": 1}})", entry));
    else
      electrodes.push_back(fmt::format(R"({{{}, "voltage": {}}})", entry, electrodes.empty() ? 1 : 0));
  }
  // The result's default name would be that of a volume named like the run file.
  const fs::path name = run_file.filename();
  std::string output;
  if (beside(name, ".h5") == fs::path(arguments.picture).filename())
    output =
        fmt::format(",\n  \"output\": {{\"file\": {}}}", json_string(beside(name, ".result.h5").string()));
  return fmt::format(R"({{
  "geometry": {{{}}},
  "length_unit": "mm",
  "electrodes": {},
  "dielectrics": {},
  "boundary": "grounded"{}
}}
)",
                     geometry_text(arguments, run_file), list_text(electrodes), list_text(dielectrics),
                     output);
}

std::string numbered_picture(const Reading& reading, int page, std::string title) {
  std::vector<plot::PartStyle> styles;
  for (const io::Part& part : reading.partition.parts) {
    const auto channel = [&](int shift) { return static_cast<std::uint8_t>(part.value >> shift); };
    if (!reading.needs_entry(part))
      styles.push_back({plot::ink, ""});
    else
      styles.push_back({reading.selector == "color" ? plot::Color{channel(16), channel(8), channel(0)}
                                                    : plot::distinct_color(styles.size()),
                        reading.name_of(part)});
  }
  if (reading.partition.extent.dimensions == 3) title += fmt::format(", page {}", page);
  return plot::draw_numbered(reading.partition, styles, page, title).canvas.png();
}

void print_parts(const Reading& reading) {
  const io::Partition& partition = reading.partition;
  std::vector<std::vector<std::string>> rows{{reading.selector, "pixels", "a pixel inside"}};
  std::size_t count = 0;
  for (const io::Part& part : partition.parts)
    if (reading.needs_entry(part) && ++count <= most_listed)
      rows.push_back({reading.name_of(part), std::to_string(part.pixels),
                      io::pixel_text(part.inside, partition.extent.dimensions)});

  print_item("Picture",
             fmt::format("{} pixels, {} {}{}", io::size_text(partition.extent), count,
                         reading.selector == "color" ? "colour" : reading.selector, count == 1 ? "" : "s"));
  if (partition.soft_pixels > 0)
    print_item("Note",
               fmt::format("{} pixels on soft edges went to the nearer side.", partition.soft_pixels));
  if (partition.dropped_blobs > 0)
    print_item("Note", fmt::format("{} blobs below --min-blob were left out.", partition.dropped_blobs));
  for (const std::string& doubt : reading.doubts) print_item("Doubt", doubt);
  if (count > 0) print_table(rows);
  if (count > most_listed) fmt::print("and {} more\n", count - most_listed);
  fmt::print("\n");
}

}  // namespace

void inspect(const InspectArguments& arguments) {
  const fs::path picture = arguments.picture;
  const fs::path run_file =
      arguments.run_file.empty() ? beside(picture.filename(), ".json") : fs::path(arguments.run_file);
  const Reading reading = divide(io::read_picture(picture, arguments.dataset), arguments);
  const int pages = reading.partition.extent.cells[2];
  const int page = arguments.page.value_or(pages / 2);
  if (page < 0 || page >= pages)
    throw InputError(fmt::format("--page {}: the pages run from 0 to {}", page, pages - 1));

  io::PendingFiles files({picture});
  const io::PendingFile& numbered = files.add(beside(run_file, ".numbered.png"));
  // A run file is the user's own work from the moment it exists.
  const bool keep = fs::exists(run_file);
  if (!keep) files.add(run_file).write(starter_run(reading, arguments, run_file));
  numbered.write(numbered_picture(reading, page, picture.filename().string()));
  files.commit();

  print_parts(reading);
  print_item("Wrote", numbered.path().string());
  if (keep)
    print_item("Kept", run_file.string() + " as it was; -o names a new run file");
  else
    print_item("Wrote", run_file.string() + "; set its cell size, voltages and boundary, then solve it");
}

}  // namespace voltgrid::cli
