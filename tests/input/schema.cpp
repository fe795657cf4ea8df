#include "io/run/schema.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "input/support.hpp"
#include "io/run/run.hpp"

namespace voltgrid::test {
namespace {

using namespace io;

/// Calls `visit(rule, key)` for every rule under `rule`, with the name of the member that it is about, if
/// any.
template <class Visit>
void for_each_rule(const Json& rule, const std::string& key, Visit visit) {
  visit(rule, key);
  for (const auto& [keyword, value] : rule.items()) {
    if (keyword == "properties" || keyword == "$defs")
      for (const auto& [name, member] : value.items())
        for_each_rule(member, keyword == "$defs" ? "" : name, visit);
    if (keyword.ends_with("Of"))
      for (const Json& option : value) for_each_rule(option, "", visit);
    if ((keyword == "items" || keyword == "additionalProperties") && value.is_object())
      for_each_rule(value, "", visit);
  }
}

std::string manual(const std::string& page) {
  std::ifstream file(VOLTGRID_SOURCE_DIR "/docs/" + page);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// What stands between each `open` and the next `close`.
std::vector<std::string> between(const std::string& text, const std::string& open, const std::string& close) {
  std::vector<std::string> found;
  for (std::size_t at = 0; (at = text.find(open, at)) != std::string::npos; at += close.size() - 1) {
    const std::size_t start = at + open.size();
    at = text.find(close, start);
    found.push_back(text.substr(start, at - start));
    if (open == close) ++at;
  }
  return found;
}

}  // namespace

TEST_CASE("The schema uses only what validation enforces") {
  const std::set<std::string> known{"$schema",
                                    "$defs",
                                    "$ref",
                                    "title",
                                    "description",
                                    "default",
                                    "type",
                                    "enum",
                                    "minLength",
                                    "minimum",
                                    "maximum",
                                    "exclusiveMinimum",
                                    "exclusiveMaximum",
                                    "items",
                                    "minItems",
                                    "maxItems",
                                    "properties",
                                    "additionalProperties",
                                    "required",
                                    "dependentRequired",
                                    "allOf",
                                    "anyOf",
                                    "oneOf"};
  const Json schema = Json::parse(schema_text());
  for_each_rule(schema, "", [&](const Json& rule, const std::string&) {
    INFO(rule.dump());
    for (const auto& [keyword, value] : rule.items()) {
      // The one pattern is enforced where colours are read.
      CHECK((known.contains(keyword) || rule == schema["$defs"]["color"]));
      if (rule.contains("$ref"))
        CHECK((keyword == "$ref" || keyword == "description" || keyword == "default"));
    }
    if (rule.contains("$ref"))
      CHECK(schema.contains(Json::json_pointer(rule["$ref"].get<std::string>().substr(1))));
    if (rule.contains("minLength")) CHECK(rule["minLength"].get<int>() == 1);
    for (const Json& option : rule.value("oneOf", Json::array()))
      CHECK(option.size() * option.at("required").size() == 1);
  });
  CHECK(schema["properties"]["solver"]["properties"]["smoother_degree"]["maximum"].get<int>() ==
        SolverOptions::max_smoother_degree);
}

TEST_CASE("The manual's tables have the schema's keys, values and defaults, and no other keys") {
  const std::string page = manual("run-file.md");
  // By the last part of each key in a row's first cell.
  std::multimap<std::string, std::string> rows;
  for (const std::string& row : between(page, "\n| `", " |\n"))
    for (const std::string& key : between("`" + row.substr(0, row.find(" |")), "`", "`"))
      if (!key.starts_with('"')) rows.emplace(key.substr(key.rfind('.') + 1), row);

  std::set<std::string> keys;
  for_each_rule(Json::parse(schema_text()), "", [&](const Json& rule, const std::string& key) {
    INFO(key);
    for (const Json& value : rule.value("enum", Json::array()))
      CHECK_THAT(page, ContainsSubstring("`" + value.dump() + "`"));
    if (key.empty()) return;
    keys.insert(key);
    CHECK((rows.contains(key) || page.find("`" + key + "`") != std::string::npos));
    if (!rule.contains("default") || rule["default"].empty()) return;
    REQUIRE(rows.count(key) == 1);
    const std::string& row = rows.find(key)->second;
    CHECK(Json::parse(between(row.substr(row.rfind('|')), "`", "`").at(0)).dump() == rule["default"].dump());
  });
  for (const auto& [key, row] : rows) {
    INFO(row);
    CHECK(keys.contains(key));
  }
}

TEST_CASE("The manual's run files are valid") {
  const auto examples = between(manual("run-file.md") + manual("pictures.md"), "```json\n", "```");
  CHECK(examples.size() >= 3);
  for (const std::string& example : examples)
    CHECK(refusal([&] { return validate(Document::parse(example, "example.json")); }) == "(accepted)");
}

}  // namespace voltgrid::test
