#include "io/run/document.hpp"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>

#include "io/picture/input_file.hpp"
#include "io/run/parse.hpp"
#include "io/run/schema_check.hpp"
#include "io/run/words.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {
namespace {

std::optional<std::size_t> whole_number(std::string_view text) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

Json electrode_for(std::string_view argument, const std::string& source) {
  const auto equals = argument.find('=');
  if (equals == std::string_view::npos)
    throw InputError(source + ": write the blobs, = and the voltage, such as 1=100, 2,3=-50 or rest=0");
  const std::string_view which = trimmed(argument.substr(0, equals));
  const auto voltage = parse_number(argument.substr(equals + 1));
  if (!voltage)
    throw InputError(source + ": " + in_quotes(argument.substr(equals + 1)) +
                     " is not a number; write volts with a decimal point and no unit, such as -2.5 or 1e3");
  if (which == "rest") return {{"name", which}, {"blob", which}, {"voltage", *voltage}};
  if (which.starts_with('#')) return {{"color", which}, {"voltage", *voltage}};
  Json blobs = Json::array();
  for (std::size_t start = 0; start <= which.size();) {
    const std::size_t end = std::min(which.find(',', start), which.size());
    const auto number = whole_number(trimmed(which.substr(start, end - start)));
    if (!number)
      throw InputError(source + ": " + in_quotes(which) +
                       " names no blob; write its number, numbers with commas between them, or rest");
    blobs.push_back(*number);
    start = end + 1;
  }
  return {{"blob", blobs.size() == 1 ? blobs[0] : blobs}, {"voltage", *voltage}};
}

/// Follows a key through a document, step by step, and makes what is missing on the way.
class KeyWalk {
 public:
  KeyWalk(std::string_view key, const std::string& source) : rest_(key), source_(source) {}

  /// Returns the key path by position.
  std::string assign(Json& root, const Json& value) {
    Json* at = &root;
    for (std::size_t depth = 0; depth < max_nesting; ++depth) {
      if (path_ == "boundary") spell_out_boundary(*at);
      if (at->is_null() && (rest_.starts_with('[') || whole_number(next_word()))) *at = Json::array();
      if (at->is_array()) {
        const std::size_t position = take_position(*at);
        path_ = entry_path(path_, position);
        if (rest_.empty() && value.is_null()) {
          if (position < at->size()) at->erase(position);
          return path_;
        }
        at = &(*at)[position];
      } else {
        const std::string key = take_key();
        if (!at->is_object()) *at = Json::object();
        path_ = member_path(path_, key);
        if (rest_.empty() && value.is_null()) {
          was_absent_ = at->erase(key) == 0;
          return path_;
        }
        at = &(*at)[key];
      }
      if (rest_.empty()) {
        *at = value;
        return path_;
      }
    }
    refuse("the key has too many parts");
  }

  /// The key to take out was not there.
  [[nodiscard]] bool was_absent() const { return was_absent_; }

 private:
  [[noreturn]] void refuse(const std::string& problem) const { throw InputError(source_ + ": " + problem); }

  [[nodiscard]] std::string_view next_word() const { return rest_.substr(0, rest_.find_first_of(".[")); }

  void skip(std::size_t length) {
    rest_.remove_prefix(length);
    if (rest_.size() > 1 && rest_.starts_with('.')) rest_.remove_prefix(1);
  }

  /// Setting one side leaves the others as they were.
  void spell_out_boundary(Json& boundary) const {
    if (next_word() == "voltage" || (boundary.is_object() && !boundary.contains("voltage"))) return;
    boundary = Json{{"rest", boundary.is_null() ? Json("grounded") : boundary}};
  }

  std::string take_key() {
    std::string key(path_ == "sweep" ? rest_ : next_word());
    if (key.empty() && rest_.starts_with('[')) refuse(path_ + " is not a list; set it as a whole");
    if (key.empty()) refuse("write a key such as solver.tolerance or electrodes.anode.voltage");
    skip(key.size());
    return key;
  }

  std::size_t take_position(const Json& list) {
    std::vector<std::string> names;
    std::optional<std::size_t> position;
    std::size_t length = 0;
    // A name may hold dots, so the longest that fits is meant.
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (!list[i].contains("name") || !list[i]["name"].is_string()) continue;
      const std::string& name = names.emplace_back(list[i]["name"].get<std::string>());
      if (name.size() > length && leads_through(rest_, name)) {
        position = i;
        length = name.size();
      }
    }
    if (const auto end = rest_.find(']'); !position && rest_.starts_with('[') && end != rest_.npos) {
      position = whole_number(rest_.substr(1, end - 1));
      length = end + 1;
    } else if (!position) {
      position = whole_number(next_word());
      length = next_word().size();
    }
    if (!position)
      refuse(path_ + " has no entry named " + in_quotes(rest_.substr(0, length)) + "; " +
             (names.empty() ? "give the entry a name, or use its position from 0"
                            : suggestion(rest_.substr(0, length), names)));
    skip(length);
    if (*position > list.size() || (*position == list.size() && !rest_.empty()))
      refuse(path_ + " has no entry " + std::to_string(*position) + "; its " + std::to_string(list.size()) +
             " entries count from 0");
    return *position;
  }

  std::string_view rest_;
  const std::string& source_;
  std::string path_;
  bool was_absent_ = false;
};

}  // namespace

Document Document::read(const std::filesystem::path& file) {
  return parse(InputFile(file).read(max_run_file_bytes + 1), file);
}

Document Document::parse(std::string_view text, const std::filesystem::path& file) {
  if (text.size() > max_run_file_bytes)
    throw InputError(file.string() + " is too large for a run file, which may have " +
                     std::to_string(max_run_file_bytes >> 20) + " MiB");
  Document document;
  document.file_ = file;
  auto lines = std::make_shared<Lines>();
  document.json_ = std::make_shared<Json>(parse_json(text, file.string(), *lines));
  document.lines_ = std::move(lines);
  if (!document.json_->is_object()) document.refuse("", "a run file is one object: {\"geometry\": {...}}");
  return document;
}

Document Document::for_picture(const std::filesystem::path& picture, std::span<const std::string> voltages) {
  Document document;
  document.file_ = picture;
  Json electrodes = Json::array();
  for (const std::string& argument : voltages) {
    const std::string source = "--voltage " + argument;
    document.sources_[entry_path("electrodes", electrodes.size())] = source;
    electrodes.push_back(electrode_for(argument, source));
  }
  if (voltages.empty()) {
    electrodes.push_back({{"name", "all blobs"}, {"blob", "rest"}, {"voltage", 1}});
    document.notes_.emplace_back("No --voltage is given: every blob is at 1 V.");
  }
  document.json_ = std::make_shared<Json>(
      Json{{"geometry", {{"file", picture.filename().string()}}}, {"electrodes", electrodes}});
  return document;
}

void Document::set(std::string_view assignment) {
  const std::string source = "--set " + std::string(assignment);
  // A name may begin with an equals sign.
  std::size_t equals = assignment.find('=');
  while (equals != std::string_view::npos && assignment.substr(0, equals).ends_with('.'))
    equals = assignment.find('=', equals + 1);
  if (equals == std::string_view::npos)
    throw InputError(source + ": write the key, = and the value, such as solver.tolerance=1e-6");

  const std::string_view text = trimmed(assignment.substr(equals + 1));
  Json value = text;
  if (Lines lines; text.starts_with('{') || text.starts_with('[') || Json::accept(text))
    value = parse_json(text, source, lines);
  else if (const auto number = parse_number(text))
    value = *number;
  set(trimmed(assignment.substr(0, equals)), value, source);
}

std::string Document::set(std::string_view key, const Json& value, const std::string& source) {
  auto changed = std::make_shared<Json>(*json_);
  KeyWalk walk(key, source);
  std::string path = walk.assign(*changed, value);
  if (walk.was_absent()) {
    require_known_key(path, source);
    return path;
  }
  json_ = std::move(changed);
  std::erase_if(sources_, [&](const auto& entry) { return leads_through(entry.first, path); });
  sources_[path] = source;
  return path;
}

std::string Document::place(const std::string& path) const {
  const std::string tail = path.empty() ? "" : ": " + path;
  for (std::string start = path; !start.empty();) {
    if (const auto found = sources_.find(start); found != sources_.end()) return found->second + tail;
    const auto cut = start.find_last_of(".[");
    start.resize(cut == std::string::npos ? 0 : cut);
  }
  return file_.string() + (lines_ ? ", line " + std::to_string(lines_->find(path)) : "") + tail;
}

void Document::refuse(const std::string& path, const std::string& problem) const {
  std::vector<std::string> changes;
  for (const auto& [changed, source] : sources_)
    if (changed != path && leads_through(changed, path)) changes.push_back(source);
  throw InputError(place(path) + (changes.empty() ? "" : ", after " + listed(changes, "and")) + ": " +
                   problem);
}

}  // namespace voltgrid::io
