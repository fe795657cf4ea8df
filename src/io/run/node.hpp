#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "io/run/document.hpp"

namespace voltgrid::io {

/// A value in a run file that the schema has passed, and its key path.
class Node {
 public:
  /// The whole run file, with the schema's defaults filled in. The document must outlive its nodes.
  explicit Node(const Document& document);

  [[nodiscard]] bool has(const std::string& key) const;
  [[nodiscard]] Node operator[](const std::string& key) const;
  [[nodiscard]] std::vector<Node> entries() const;
  /// Whether the user wrote it; it is a default otherwise. Only outside lists.
  [[nodiscard]] bool is_given() const { return written_ != nullptr; }

  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::string json() const;

  /// Sets a default that the schema cannot state. Nodes from inside this one become invalid.
  void fill(const std::string& key, const std::string& text) const;
  void fill(const std::string& key, std::int64_t number) const;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string place() const { return document_->place(path_); }
  [[noreturn]] void refuse(const std::string& problem) const { document_->refuse(path_, problem); }

 private:
  Node(const Node& parent, Json& value, const Json* written, std::string path);

  const Document* document_;
  std::shared_ptr<Json> value_;
  const Json* written_;
  std::string path_;
};

}  // namespace voltgrid::io
