#include "io/geometry/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "io/picture/colors.hpp"
#include "io/run/words.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {
namespace {

using Parts = std::vector<std::size_t>;

class Selection {
 public:
  Selection(const Run& run, const Partition& partition)
      : run_(run),
        partition_(partition),
        reading_(run.geometry.reading),
        file_(run.geometry.file->string()),
        named_(partition.parts.size()) {
    if (reading_ != Reading::Blobs)
      for (std::size_t part = 0; part < partition.parts.size(); ++part)
        part_of_[partition.parts[part].value] = part;
    for (const auto& entry : run.electrodes) materials_.push_back(&entry.selector);
    for (const auto& entry : run.dielectrics) materials_.push_back(&entry.selector);
    // "rest" is what no other selector names, wherever it stands.
    for (const Selector* selector : materials_) name_parts(*selector);
    for (const auto& entry : run.charges) name_parts(entry.selector);
  }

  Filling fill() {
    Filling filling{std::vector<Region>(partition_.parts.size()), {}};
    // In order of precedence, so that the first to come keeps a part.
    const std::size_t electrodes = run_.electrodes.size();
    for (std::size_t region = electrodes; region > 0; --region) claim(region, filling.regions);
    for (std::size_t region = materials_.size(); region > electrodes; --region)
      claim(region, filling.regions);

    for (const ChargeEntry& entry : run_.charges) {
      const Parts parts = selected(entry.selector);
      if (parts.empty()) continue;
      const auto is_metal = [&](std::size_t part) {
        return filling.regions[part] > 0 && filling.regions[part] <= electrodes;
      };
      if (std::ranges::all_of(parts, is_metal))
        refuse(entry.selector,
               "all of it is metal, which holds no space charge; give the electrode a \"charge\"");
      filling.densities.resize(partition_.parts.size());
      for (const std::size_t part : parts) filling.densities[part] += is_metal(part) ? 0 : entry.density;
    }
    require_no_leftovers();
    return filling;
  }

 private:
  [[noreturn]] static void refuse(const Selector& selector, const std::string& why) {
    throw InputError(selector.place + ": selects nothing: " + why);
  }

  [[nodiscard]] std::string value_text(std::int64_t value) const {
    return reading_ == Reading::Colors ? color_text(value) : std::to_string(value);
  }
  [[nodiscard]] const char* kind() const {
    return reading_ == Reading::Blobs ? "blob" : reading_ == Reading::Colors ? "color" : "label";
  }
  [[nodiscard]] std::string described(std::size_t position) const {
    const Part& part = partition_.parts[position];
    return fmt::format("{} {} ({} pixel{} at {})", kind(), value_text(part.value), part.pixels,
                       part.pixels == 1 ? "" : "s", pixel_text(part.inside, partition_.extent.dimensions));
  }

  [[nodiscard]] std::string blob_count() const {
    const std::size_t count = partition_.parts.size();
    if (count > 0)
      return fmt::format("{} has {} blob{}, which voltgrid inspect numbers", file_, count,
                         count == 1 ? "" : "s");
    if (partition_.dropped_blobs > 0)
      return "every blob of " + file_ + " is below geometry.min_blob; lower it";
    return file_ +
           " has no blobs. They are white, or black with geometry.invert; for greys, set "
           "geometry.threshold " +
           "or select with \"label\"";
  }

  [[nodiscard]] std::size_t blob_at(const Selector& selector, const Pixel& pixel) const {
    if (const auto part = partition_.part_at(pixel)) return *part;
    const std::string where = "pixel " + pixel_text(pixel, partition_.extent.dimensions);
    if (!partition_.whole().contains(pixel))
      refuse(selector, where + " is outside " + file_ + ", which is " + size_text(partition_.whole()) +
                           "; columns and rows count from 0");
    refuse(selector, where + " is in no blob; give [column, row] from the top left. " + blob_count());
  }

  [[nodiscard]] std::size_t part_with(const Selector& selector, std::int64_t value) const {
    if (const auto found = part_of_.find(value); found != part_of_.end()) return found->second;
    std::vector<std::string> values;
    values.reserve(partition_.parts.size());
    for (const Part& part : partition_.parts) values.push_back(value_text(part.value));
    refuse(selector, fmt::format("{} has no {} {}; {}", file_, kind(), value_text(value),
                                 values.empty() ? "it is all transparent" : "use " + listed(values, "or")));
  }

  /// Ascending. None for a shape or "rest".
  [[nodiscard]] Parts named_by(const Selector& selector) const {
    if (const auto* at = std::get_if<Selector::BlobAt>(&selector.what)) return {blob_at(selector, at->pixel)};
    if (const auto* color = std::get_if<Selector::Color>(&selector.what))
      return {part_with(selector, color->rgb)};
    if (const auto* label = std::get_if<Selector::Label>(&selector.what))
      return {part_with(selector, label->value)};
    Parts parts;
    if (const auto* blobs = std::get_if<Selector::Blobs>(&selector.what))
      for (const std::size_t number : blobs->numbers) {
        if (number > partition_.parts.size())
          refuse(selector, fmt::format("there is no blob {}: {}", number, blob_count()));
        parts.push_back(number - 1);
      }
    std::ranges::sort(parts);
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
    return parts;
  }

  void name_parts(const Selector& selector) {
    for (const std::size_t part : named_by(selector)) named_[part] = true;
    has_rest_ |= std::holds_alternative<Selector::RestOfBlobs>(selector.what);
  }

  /// None only for a shape.
  [[nodiscard]] Parts selected(const Selector& selector) const {
    if (!std::holds_alternative<Selector::RestOfBlobs>(selector.what)) return named_by(selector);
    Parts parts;
    for (std::size_t part = 0; part < named_.size(); ++part)
      if (!named_[part]) parts.push_back(part);
    if (parts.empty())
      refuse(selector,
             named_.empty() ? blob_count() : "no blob is left for \"rest\"; remove it. " + blob_count());
    return parts;
  }

  void claim(std::size_t region, std::vector<Region>& regions) const {
    const Selector& selector = *materials_[region - 1];
    const Parts parts = selected(selector);
    if (!parts.empty() && std::ranges::all_of(parts, [&](std::size_t part) { return regions[part] != 0; }))
      refuse(selector, described(parts[0]) + " is taken by the entry at " +
                           materials_[regions[parts[0]] - 1]->place + "; remove one of them" +
                           (reading_ == Reading::Blobs ? ", or draw them apart" : ""));
    for (const std::size_t part : parts)
      if (regions[part] == 0) regions[part] = static_cast<Region>(region);
  }

  void require_no_leftovers() const {
    constexpr std::size_t most_shown = 5;
    std::vector<std::string> shown;
    std::size_t count = 0;
    for (std::size_t part = 0; part < named_.size() && !has_rest_; ++part)
      if (!named_[part] && partition_.parts[part].value != 0 && ++count <= most_shown)
        shown.push_back(described(part));
    if (count == 0) return;
    if (count > most_shown) shown.push_back(std::to_string(count - most_shown) + " more");
    const char* cure =
        reading_ == Reading::Blobs ? R"(add one for each, or one with "blob": "rest" (--voltage rest=0))"
        : partition_.lossy_colors  ? "add each under electrodes or dielectrics, or, since JPEG changes the "
                                     "colour of thin lines, save the drawing as PNG"
        : reading_ == Reading::Colors
            ? "add each under electrodes or dielectrics; vacuum is black, or has permittivity 1"
            : R"(add each under electrodes or dielectrics. Labels are raw values: for a picture with )"
              R"(soft edges, select with "color" or "blob")";
    throw InputError(fmt::format("{}: {} {} no entry; {}", run_.geometry.place, listed(shown, "and"),
                                 count == 1 ? "has" : "have", cure));
  }

  const Run& run_;
  const Partition& partition_;
  Reading reading_;
  std::string file_;
  std::unordered_map<std::int64_t, std::size_t> part_of_;
  std::vector<const Selector*> materials_;  ///< In the order of the regions.
  std::vector<bool> named_;
  bool has_rest_ = false;
};

}  // namespace

Filling fill_parts(const Run& run, const Partition& partition) { return Selection(run, partition).fill(); }

}  // namespace voltgrid::io
