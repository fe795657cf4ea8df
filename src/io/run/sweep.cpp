#include "io/run/sweep.hpp"

#include <charconv>
#include <nlohmann/json.hpp>
#include <set>

#include "io/run/parse.hpp"
#include "io/run/schema_check.hpp"

namespace voltgrid::io {
namespace {

/// The position in `electrodes[2].voltage`, if the key path is that or a charge.
std::optional<std::size_t> electrode_in(const std::string& path) {
  constexpr std::string_view start = "electrodes[";
  if (!path.starts_with(start)) return std::nullopt;
  std::size_t position = 0;
  const std::string_view rest = std::from_chars(&path[start.size()], &path.back(), position).ptr;
  return rest == "].voltage" || rest == "].charge" ? std::optional(position) : std::nullopt;
}

}  // namespace

Sweep::Sweep(const Document& document) : whole_(document), base_(document) {
  const auto sweep = document.json().find("sweep");
  if (sweep == document.json().end() || !sweep->is_object() || sweep->empty())
    document.refuse("sweep",
                    R"(needs keys with their values, such as {"electrodes.anode.voltage": [0, 50]})");
  base_.set("sweep", nullptr, "sweep");

  std::set<std::size_t> electrodes;
  std::vector<std::string> paths;
  bool only_electrodes = true;
  Document first = base_;
  for (const auto& [key, values] : sweep->items()) {
    const std::string here = member_path("sweep", key);
    if (!values.is_array() || values.empty())
      document.refuse(here, "must be a list of values, such as [0, 50]");
    if (values.size() > max_sweep_points / size_)
      document.refuse(here,
                      "a sweep may have at most " + std::to_string(max_sweep_points) + " points; split it");
    size_ *= values.size();
    keys_.push_back(key);

    const std::string path = first.set(key, values[0], document.place(here));
    require_known_key(path, document.place(here));
    if (leads_through(path, "sweep") || leads_through(path, "execution"))
      document.refuse(here, "cannot change within one process; run voltgrid once for each value, with --set");
    for (std::size_t earlier = 0; earlier < paths.size(); ++earlier)
      if (leads_through(paths[earlier], path))
        document.refuse(here, "would overwrite " + keys_[earlier] + "; remove one of them");
    paths.push_back(path);

    // Null takes a key out, which turns a fixed electrode into a floating one or back.
    const auto electrode = electrode_in(path);
    only_electrodes &= electrode && std::find(values.begin(), values.end(), nullptr) == values.end();
    if (electrode) electrodes.insert(*electrode);
  }
  if (only_electrodes) electrodes_.emplace(electrodes.begin(), electrodes.end());
}

const Json& Sweep::value(std::size_t point, std::size_t key) const {
  const Json& sweep = whole_.json()["sweep"];
  for (std::size_t later = key + 1; later < keys_.size(); ++later) point /= sweep[keys_[later]].size();
  const Json& values = sweep[keys_.at(key)];
  return values[point % values.size()];
}

Document Sweep::document(std::size_t point) const {
  Document document = base_;
  for (std::size_t key = 0; key < keys_.size(); ++key)
    document.set(keys_[key], value(point, key), whole_.place(member_path("sweep", keys_[key])));
  return document;
}

}  // namespace voltgrid::io
