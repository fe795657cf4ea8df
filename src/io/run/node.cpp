#include "io/run/node.hpp"

#include <nlohmann/json.hpp>

#include "io/run/parse.hpp"
#include "io/run/schema_check.hpp"

namespace voltgrid::io {

Node::Node(const Document& document)
    : document_(&document),
      value_(std::make_shared<Json>(checked_with_defaults(document))),
      written_(&document.json()) {}

Node::Node(const Node& parent, Json& value, const Json* written, std::string path)
    : document_(parent.document_), value_(parent.value_, &value), written_(written), path_(std::move(path)) {}

bool Node::has(const std::string& key) const { return value_->contains(key); }

Node Node::operator[](const std::string& key) const {
  const Json* written = written_ != nullptr && written_->contains(key) ? &written_->at(key) : nullptr;
  return {*this, value_->at(key), written, member_path(path_, key)};
}

std::vector<Node> Node::entries() const {
  std::vector<Node> entries;
  entries.reserve(value_->size());
  for (Json& entry : *value_) entries.push_back({*this, entry, nullptr, entry_path(path_, entries.size())});
  return entries;
}

bool Node::is_list() const { return value_->is_array(); }
bool Node::is_text() const { return value_->is_string(); }
double Node::number() const { return value_->get<double>(); }
std::int64_t Node::integer() const { return value_->get<std::int64_t>(); }
bool Node::flag() const { return value_->get<bool>(); }
const std::string& Node::text() const { return value_->get_ref<const std::string&>(); }
std::string Node::json() const { return json_text(*value_, 2); }

void Node::fill(const std::string& key, const std::string& text) const { (*value_)[key] = text; }
void Node::fill(const std::string& key, std::int64_t number) const { (*value_)[key] = number; }

}  // namespace voltgrid::io
