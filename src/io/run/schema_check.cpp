// General validators report every failed alternative in the schema's terms. This one follows the alternative
// that the user meant, and gives one fault with its cure. It knows the keywords that schema.json uses.

#include "io/run/schema_check.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "io/run/parse.hpp"
#include "io/run/schema.hpp"
#include "io/run/words.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {
namespace {

using Words = std::vector<std::string>;

const Json& schema() {
  static const Json parsed = Json::parse(schema_text());
  return parsed;
}

/// A rule's keyword, or null, over which a loop does nothing.
const Json& keyword(const Json& rule, const char* name) {
  static const Json none;
  const auto found = rule.find(name);
  return found == rule.end() ? none : *found;
}

const std::string& text_of(const Json& value) { return value.get_ref<const std::string&>(); }

const Json& resolved(const Json& rule) {
  const Json& reference = keyword(rule, "$ref");
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): every rule is part of the static schema.
  if (reference.is_null()) return rule;
  return schema()["$defs"][text_of(reference).substr(text_of(reference).rfind('/') + 1)];
}

Words keys_of(const Json& rule) {
  Words keys;
  for (const auto& member : keyword(rule, "properties").items())
    if (!member.key().starts_with('$')) keys.push_back(member.key());
  return keys;
}

bool is_among(const Json& value, const Json& choices) {
  return std::find(choices.begin(), choices.end(), value) != choices.end();
}

bool is_integer(const Json& value) {
  if (value.is_number_unsigned())
    return value.get<std::uint64_t>() <= std::numeric_limits<std::int64_t>::max();
  if (!value.is_number_float()) return value.is_number_integer();
  const auto number = value.get<double>();
  return number == std::floor(number) && std::abs(number) < 0x1p63;
}

bool has_type(const Json& value, const Json& rule) {
  const Json& type = keyword(rule, "type");
  return type.is_null() ||
         (text_of(type) == "integer" ? is_integer(value) : text_of(type) == value.type_name());
}

/// What a rule asks for, in words.
std::string wanted(const Json& rule) {
  Words options;
  for (const Json& choice : keyword(rule, "enum")) options.push_back(json_text(choice));
  if (!options.empty()) return listed(options, "or");
  const Json& type = keyword(rule, "type");
  if (type == "object") return "an object in { }";
  if (type == "array") return "a list in [ ]";
  if (type == "string") return "text in double quotes";
  if (type == "boolean") return "true or false";
  if (!type.is_null()) return type == "integer" ? "a whole number" : "a number";
  for (const Json& option : keyword(rule, "anyOf"))
    if (const std::string words = wanted(resolved(option)); options.empty() || options.back() != words)
      options.push_back(words);
  return listed(options, "or");
}

bool takes(const Json& rule, const Json& value) {
  if (rule.contains("type")) return has_type(value, rule);
  const Json& options = keyword(rule, "anyOf");
  return std::any_of(options.begin(), options.end(),
                     [&](const Json& option) { return has_type(value, resolved(option)); });
}

/// The cure for a number or a boolean that was written as text, or nothing.
std::string unquoting(const std::string& text, const Json& rule) {
  if (takes(rule, true) && (text == "true" || text == "false")) return "write " + text + " without quotes";
  if (!takes(rule, 1)) return "";
  if (const auto number = parse_number(text))
    return "a number in quotes is text: write " +
           json_text(is_integer(*number) && std::abs(*number) < 1e15
                         ? Json(static_cast<std::int64_t>(*number))
                         : Json(*number)) +
           " without quotes";
  std::string pointed = text;
  std::ranges::replace(pointed, ',', '.');
  if (parse_number(pointed)) return "write a decimal point, not a decimal comma, and no quotes";
  return text.find_first_of("0123456789") < 2 ? "write the number alone, without quotes or a unit" : "";
}

/// The key paths at which `rule` has a member called `key`.
void find_homes(const Json& rule, const std::string& path, const std::string& key, Words& homes) {
  for (const auto& member : keyword(rule, "properties").items()) {
    if (member.key() == key) homes.push_back(member_path(path, key));
    find_homes(member.value(), member_path(path, member.key()), key, homes);
  }
  if (rule.contains("items")) find_homes(rule["items"], path + "[]", key, homes);
}

std::string unknown_key(const std::string& key, const Words& known) {
  Words homes;
  find_homes(schema(), "", key, homes);
  const std::string advice = suggestion(key, known);
  return "unknown key " + in_quotes(key) + "; " +
         (homes.empty() ? advice : "it belongs at " + listed(homes, "or") + "; here, " + advice);
}

class Checker {
 public:
  explicit Checker(const Document& document) : document_(document) {}

  void check(Json& value, const Json& reference, const std::string& path) const {
    const Json& rule = resolved(reference);
    if (!has_type(value, rule)) refuse_type(value, rule, path);
    if (value.is_string()) check_text(value, rule, path);
    if (value.is_number()) check_number(value, rule, path);
    if (value.is_array()) check_list(value, rule, path);
    if (value.is_object()) check_object(value, rule, path);
    for (const Json& part : keyword(rule, "allOf")) check(value, part, path);
    if (rule.contains("anyOf")) check(value, meant(value, rule, path), path);
  }

 private:
  [[noreturn]] void refuse_type(const Json& value, const Json& rule, const std::string& path) const {
    const std::string found = value.is_string()   ? "the text " + in_quotes(text_of(value))
                              : value.is_array()  ? "a list"
                              : value.is_object() ? "an object"
                                                  : json_text(value);
    const std::string cure = value.is_string() ? unquoting(text_of(value), rule) : "";
    document_.refuse(path, "must be " + wanted(rule) + ", not " + found + (cure.empty() ? "" : "; " + cure));
  }

  /// The alternative of the value's type; among objects, that of its "type" or else of its keys.
  const Json& meant(const Json& value, const Json& rule, const std::string& path) const {
    if (value.is_string() && !unquoting(text_of(value), rule).empty()) refuse_type(value, rule, path);
    const Json* fallback = nullptr;
    for (const Json& reference : rule["anyOf"]) {
      const Json& option = resolved(reference);
      if (!has_type(value, option)) continue;
      fallback = &option;
      const Json& tag = keyword(keyword(option, "properties"), "type");
      const Json& required = keyword(option, "required");
      if (tag.is_null() ? std::all_of(required.begin(), required.end(),
                                      [&](const Json& key) { return value.contains(text_of(key)); })
                        : is_among(value["type"], tag["enum"]))
        return option;
    }
    if (fallback == nullptr) refuse_type(value, rule, path);
    return *fallback;
  }

  void check_text(const Json& value, const Json& rule, const std::string& path) const {
    if (rule.contains("minLength") && text_of(value).empty())
      document_.refuse(path, "is empty; write something between the quotes");
    if (rule.contains("enum") && !is_among(value, rule["enum"]))
      document_.refuse(path, "unknown value " + in_quotes(text_of(value)) + "; " +
                                 suggestion(text_of(value), rule["enum"].get<Words>()));
  }

  void check_number(const Json& value, const Json& rule, const std::string& path) const {
    const auto limit = [&](const char* name, auto holds, const char* words) {
      const Json& bound = keyword(rule, name);
      if (bound.is_null() || holds(value.get<double>(), bound.get<double>())) return;
      const std::string demand = words + json_text(bound);
      document_.refuse(
          path, "must be " + (demand == "above 0" ? "positive" : demand) + ", not " + json_text(value));
    };
    limit("exclusiveMinimum", std::greater{}, "above ");
    limit("minimum", std::greater_equal{}, "at least ");
    limit("exclusiveMaximum", std::less{}, "below ");
    limit("maximum", std::less_equal{}, "at most ");
  }

  void check_list(Json& list, const Json& rule, const std::string& path) const {
    const std::string has = "has " + std::to_string(list.size()) + (list.size() == 1 ? " entry" : " entries");
    if (const Json& least = keyword(rule, "minItems"); !least.is_null() && list.size() < least.get<size_t>())
      document_.refuse(path, has + "; give it at least " + json_text(least));
    if (const Json& most = keyword(rule, "maxItems"); !most.is_null() && list.size() > most.get<size_t>())
      document_.refuse(path, has + "; give it at most " + json_text(most) +
                                 ", and write decimal points, not decimal commas");
    if (const Json& items = keyword(rule, "items"); !items.is_null())
      for (std::size_t i = 0; i < list.size(); ++i) check(list[i], items, entry_path(path, i));
  }

  void check_object(Json& object, const Json& rule, const std::string& path) const {
    const Json& members = keyword(rule, "properties");
    const Json& others = keyword(rule, "additionalProperties");
    for (auto member = object.begin(); member != object.end(); ++member) {
      const std::string inner = member_path(path, member.key());
      if (members.contains(member.key()))
        check(*member, members[member.key()], inner);
      else if (others.is_object())
        check(*member, others, inner);
      else if (others.is_boolean())
        document_.refuse(inner, unknown_key(member.key(), keys_of(rule)));
    }
    check_presence(object, rule, path);
    for (const auto& member : members.items()) {
      if (object.contains(member.key()) || !member.value().contains("default")) continue;
      check(object[member.key()] = member.value()["default"], member.value(),
            member_path(path, member.key()));
    }
  }

  void check_presence(const Json& object, const Json& rule, const std::string& path) const {
    for (const Json& key : keyword(rule, "required"))
      if (!object.contains(text_of(key))) document_.refuse(path, json_text(key) + " is missing; add it");
    for (const auto& needs : keyword(rule, "dependentRequired").items())
      for (const Json& key : needs.value())
        if (object.contains(needs.key()) && !object.contains(text_of(key)))
          document_.refuse(path, in_quotes(needs.key()) + " needs " + json_text(key) + " beside it; add it");

    // Each option of a "oneOf" requires one key.
    Words options, given;
    for (const Json& option : keyword(rule, "oneOf")) {
      const std::string& key = text_of(option["required"][0]);
      options.push_back(in_quotes(key));
      if (object.contains(key)) given.push_back(options.back());
    }
    if (given.size() > 1) document_.refuse(path, "has " + listed(given, "and") + "; keep only one");
    if (given.empty() && !options.empty())
      document_.refuse(path, "needs " + listed(options, "or") + "; add one");
  }

  const Document& document_;
};

/// Adds a rule and its alternatives.
void gather(const Json& reference, std::vector<const Json*>& rules) {
  const Json& rule = resolved(reference);
  if (std::ranges::find(rules, &rule) == rules.end()) rules.push_back(&rule);
  for (const Json& option : keyword(rule, "anyOf")) gather(option, rules);
}

}  // namespace

Json checked_with_defaults(const Document& document) {
  Json filled = document.json();
  Checker(document).check(filled, schema(), "");
  return filled;
}

void require_known_key(const std::string& path, const std::string& source) {
  std::vector<const Json*> rules{&schema()};
  for (std::size_t start = 0; start < path.size();) {
    const std::size_t end = std::min(path.find_first_of(".[", start + 1), path.size());
    const std::string step = path.substr(start, end - start).erase(0, path[start] == '.' ? 1 : 0);
    std::vector<const Json*> inner;
    Words known;
    for (const Json* rule : rules) {
      if (keyword(*rule, "additionalProperties").is_object()) return;
      const Json& next = step.starts_with('[') ? keyword(*rule, "items")
                                               : keyword(keyword(*rule, "properties"), step.c_str());
      if (!next.is_null()) gather(next, inner);
      for (const std::string& key : keys_of(*rule))
        if (std::ranges::find(known, key) == known.end()) known.push_back(key);
    }
    if (inner.empty())
      throw InputError(source + ": " +
                       (known.empty()
                            ? path.substr(0, start) + " has no " + in_quotes(step) + "; set it as a whole"
                            : unknown_key(step, known)));
    rules = std::move(inner);
    start = end;
  }
}

}  // namespace voltgrid::io
