#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace voltgrid::io {

using Json = nlohmann::ordered_json;
struct Lines;

inline constexpr std::size_t max_run_file_bytes = 16 << 20;
inline constexpr std::size_t max_nesting = 64;
inline constexpr std::size_t max_keys_per_object = 256;

/// A run file as written: valid JSON, not yet checked against the schema. Copies are cheap and independent.
/// A key path such as `electrodes[0].voltage` names a value in it.
class Document {
 public:
  [[nodiscard]] static Document read(const std::filesystem::path& file);
  /// As if `text` had been read from `file`.
  [[nodiscard]] static Document parse(std::string_view text, const std::filesystem::path& file);
  /// The run that a picture and its --voltage arguments ("1=100", "2,3=-50", "rest=0", "#ff0000=5") stand
  /// for. With none, every blob is at 1 V.
  [[nodiscard]] static Document for_picture(const std::filesystem::path& picture,
                                            std::span<const std::string> voltages);

  /// Applies "key.path=value". The value is JSON, or else plain text; null takes the key out.
  void set(std::string_view assignment);
  /// A list's entry goes by its name (`electrodes.anode.voltage`) or its position from 0
  /// (`electrodes.0.voltage`, `electrodes[0].voltage`). `source` says in messages who set it. Returns the key
  /// path by position.
  std::string set(std::string_view key, const Json& value, const std::string& source);

  [[nodiscard]] const Json& json() const { return *json_; }
  /// The run file, or the picture that stands for one. Relative inputs start from its folder.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// What was assumed in making it.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  /// How a message about this key path begins: "lens.json, line 5: electrodes[0].voltage".
  [[nodiscard]] std::string place(const std::string& path) const;
  /// Throws an InputError that begins with the place.
  [[noreturn]] void refuse(const std::string& path, const std::string& problem) const;

 private:
  Document() = default;

  std::shared_ptr<const Json> json_;
  std::filesystem::path file_;
  std::shared_ptr<const Lines> lines_;          ///< Null for a picture.
  std::map<std::string, std::string> sources_;  ///< Of the key paths that did not come from the file.
  std::vector<std::string> notes_;
};

}  // namespace voltgrid::io
