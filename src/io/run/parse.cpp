#include "io/run/parse.hpp"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <sstream>

#include "io/run/words.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid::io {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Whether `text` ends like "1,5".
bool ends_with_decimal_comma(std::string_view text) {
  const auto comma = text.find_last_not_of("0123456789eE+-");
  return comma != std::string_view::npos && comma > 0 && comma + 1 < text.size() && text[comma] == ',' &&
         is_digit(text[comma - 1]) && is_digit(text[comma + 1]);
}

/// Whether a list is spaced like "[0,5, 1, 1,5]": numbers in pairs that only a comma joins, among others.
bool has_decimal_commas(std::string_view list) {
  bool pair = false, spaced = false, after_pair = false;
  for (std::size_t i = 1; i + 1 < list.size(); ++i) {
    if (list[i] == '[' || list[i] == '{' || list[i] == '"' || list[i] == '/') return false;
    if (list[i] != ',') continue;
    const bool tight = is_digit(list[i - 1]) && is_digit(list[i + 1]);
    if (tight && after_pair) return false;
    pair |= tight;
    spaced |= list[i + 1] == ' ' || list[i + 1] == '\n' || list[i + 1] == '\r';
    after_pair = tight;
  }
  return pair && spaced && !has(list, ".");
}

/// The cure for the usual slips. `read` ends where the parser stopped, with its `complaint`.
std::string cure_for(std::string_view read, std::string_view complaint) {
  if (trimmed(read).empty()) return "a run file needs at least {\"geometry\": {...}}";
  if (has(complaint, "end of input;")) return "close every { and [";
  if (has(complaint, "UTF-8")) return "save the file as UTF-8";
  if (has(complaint, "backslash") || has(complaint, "'\\u'")) return "write / or \\\\ for a backslash";
  if (has(complaint, "invalid string")) return "close the text with \" on the same line";
  if (ends_with_decimal_comma(read)) return "write a decimal point, not a decimal comma";
  if (has(complaint, "overflow")) return "write a smaller number";
  const char last = read.back();
  if ((last == '}' || last == ']') && trimmed(read.substr(0, read.size() - 1)).ends_with(','))
    return std::string("remove the comma before the ") + last;
  if (last == '#') return "begin a comment with //";
  if (last == '.' || last == '+' || has(complaint, "invalid number") || is_digit(last))
    return "write numbers like 5, -0.5 or 1e-6, with commas between them";
  if (last == '\'' || (last & 0x80) != 0) return "use plain double quotes (\"), spaces and minus signs";
  if (has(complaint, "invalid literal"))
    return "put keys and text in double quotes, numbers without a unit, and true or false in lower case";
  return "look for a missing comma, colon or bracket just before";
}

/// Builds the value and its lines from the parser's events.
class Builder {
 public:
  Builder(std::string_view text, const std::string& source, Json& root, Lines& lines)
      : text_(text), source_(source), stream_(std::string(text)), root_(root), lines_(lines) {}

  void build() { Json::sax_parse(stream_, this, Json::input_format_t::json, true, true); }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*written*/) { return add(value); }
  bool string(std::string& value) {
    if (has(value, {"\0", 1})) refuse("text may not hold \\u0000; remove it");
    return add(std::move(value));
  }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return add(Json::object()); }
  bool start_array(std::size_t /*size*/) { return add(Json::array()); }

  bool key(std::string& key) {
    const std::vector<Lines>& others = open_.back().lines->inside;
    if (const auto twin = std::ranges::find(others, key, &Lines::key); twin != others.end())
      refuse("the key " + in_quotes(key) + " is a duplicate of the one on line " +
             std::to_string(twin->line) + "; remove one of them");
    if (others.size() == max_keys_per_object)
      refuse("an object may have at most " + std::to_string(max_keys_per_object) + " keys");
    key_ = std::move(key);
    return true;
  }

  bool end_object() {
    open_.pop_back();
    return true;
  }

  bool end_array() {
    // Elsewhere a decimal comma shows in the length of its list.
    const std::string_view list = text_.substr(open_.back().start, offset() - open_.back().start);
    if (open_.size() == 3 && open_[1].lines->key == "sweep" && has_decimal_commas(list))
      refuse("the list " + in_quotes(list) +
             " may have decimal commas; write decimal points, and a space after every comma between values");
    return end_object();
  }

  bool parse_error(std::size_t position, const std::string& token, const std::exception& error) {
    std::string complaint = error.what();
    const auto dash = complaint.find(" - ");
    complaint.erase(0, dash == std::string::npos ? complaint.find("] ") + 2 : dash + 3);
    // The parser quotes all that it has read since the last text, comments included.
    const std::string quote = "; last read: '" + token + "'";
    if (const auto at = complaint.find(quote); at != std::string::npos) complaint.erase(at, quote.size());
    const std::string_view read = text_.substr(0, position);
    refuse("syntax error (" + complaint.substr(0, 200) + "); " + cure_for(read, complaint));
  }

 private:
  struct Open {
    Json* value;
    Lines* lines;
    std::size_t start;
  };

  /// Of the last byte that the parser has taken, plus one.
  std::size_t offset() { return text_.size() - std::max<std::streamsize>(0, stream_.rdbuf()->in_avail()); }

  int line() {
    for (const std::size_t end = offset(); counted_ + 1 < end; ++counted_)
      line_ += text_[counted_] == '\n' || (text_[counted_] == '\r' && text_[counted_ + 1] != '\n') ? 1 : 0;
    return line_;
  }

  [[noreturn]] void refuse(const std::string& problem) {
    throw InputError(source_ + ", line " + std::to_string(line()) + ": " + problem);
  }

  bool add(Json value) {
    Open added{&root_, &lines_, offset() - 1};
    if (!open_.empty()) {
      Json& parent = *open_.back().value;
      added.value = parent.is_object() ? &parent[key_] : &parent.emplace_back();
      added.lines = &open_.back().lines->inside.emplace_back();
      added.lines->key = std::exchange(key_, {});
    }
    *added.value = std::move(value);
    added.lines->line = line();
    if (added.value->is_structured()) open_.push_back(added);
    if (open_.size() > max_nesting)
      refuse("objects and lists may nest at most " + std::to_string(max_nesting) + " deep");
    return true;
  }

  std::string_view text_;
  const std::string& source_;
  std::istringstream stream_;
  Json& root_;
  Lines& lines_;
  std::vector<Open> open_;
  std::string key_;
  std::size_t counted_ = 0;
  int line_ = 1;
};

}  // namespace

int Lines::find(std::string_view path) const {
  if (path.starts_with('[')) {
    std::size_t position = inside.size();
    std::from_chars(path.data() + 1, path.data() + path.size(), position);
    const auto end = path.find(']');
    return position < inside.size() && end != std::string_view::npos
               ? inside[position].find(path.substr(end + 1))
               : line;
  }
  if (path.starts_with('.')) path.remove_prefix(1);
  for (const Lines& member : inside)
    if (!member.key.empty() && leads_through(path, member.key))
      return member.find(path.substr(member.key.size()));
  return line;
}

bool leads_through(std::string_view path, std::string_view start) {
  return path.starts_with(start) &&
         (path.size() == start.size() || path[start.size()] == '.' || path[start.size()] == '[');
}

std::string member_path(const std::string& path, std::string_view key) {
  return path + (path.empty() ? "" : ".") + std::string(key);
}

std::string entry_path(const std::string& path, std::size_t position) {
  return path + "[" + std::to_string(position) + "]";
}

Json parse_json(std::string_view text, const std::string& source, Lines& lines) {
  // The parser would take a zero byte for the end of the file.
  if (has(text, {"\0", 1}))
    throw InputError(source + " is not UTF-8 text (it may be UTF-16); save the run file as UTF-8");
  Json value;
  Builder(text, source, value, lines).build();
  return value;
}

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace voltgrid::io
