#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <format>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/base/limits.hpp"
#include "core/io/decimal.hpp"
#include "core/io/json/json.hpp"

namespace animate {
namespace {

bool is_json_whitespace(char character) {
  return character == ' ' || character == '\n' || character == '\t' || character == '\r';
}

// A recursive descent parser of RFC 8259, with comments, trailing commas and numbers such as 1.e3.
class JsonParser {
 public:
  JsonParser(JsonDocument& document, std::string_view text)
      : document_(document), begin_(text.data()), position_(begin_), end_(begin_ + text.size()) {}

  void parse_document() {
    consume_text("\xEF\xBB\xBF");
    parse_value(0, 0, 1);
    // Some exporters pad the JSON chunk of a .glb with NUL bytes.
    if (peek_token() != '\0') throw_syntax_error("the end of the text");
  }

 private:
  using Node = JsonDocument::Node;

  [[noreturn]] void throw_error(std::string_view cause) const {
    const std::string_view consumed(begin_, position_);
    throw UnlocatedInputError(std::format("line {}, column {}: {}",
                                          1 + std::ranges::count(consumed, '\n'),
                                          consumed.size() - consumed.rfind('\n'), cause));
  }

  [[noreturn]] void throw_syntax_error(std::string_view expected,
                                       std::string_view hint = "") const {
    throw_error(std::format(
        "syntax error: expected {}, not {}{}", expected,
        position_ == end_ ? "the end of the text" : quote_json_string({position_, 1}), hint));
  }

  bool consume_text(std::string_view text) {
    const bool is_match = std::string_view(position_, end_).starts_with(text);
    if (is_match) position_ += text.size();
    return is_match;
  }

  const char* skip_whitespace(const char* cursor) const {
    while (cursor != end_ && is_json_whitespace(*cursor)) ++cursor;
    return cursor;
  }

  void skip_comment() {
    const std::string_view text(position_, end_);
    if (text.starts_with("//")) {
      position_ += std::min(text.find_first_of("\r\n"), text.size());
      return;
    }
    if (!text.starts_with("/*")) throw_error("syntax error: a comment must start with // or /*");
    const size_t offset = text.find("*/", 2);
    if (offset == std::string_view::npos) {
      throw_error("syntax error: the comment has no closing */");
    }
    position_ += offset + 2;
  }

  // Skips whitespace and comments. Returns the next character, or NUL at the end of the text.
  char peek_token() {
    while ((position_ = skip_whitespace(position_)) != end_) {
      if (*position_ != '/') return *position_;
      skip_comment();
    }
    return '\0';
  }

  // Returns the end of the number that starts at `first`, or null if there is none.
  const char* scan_number(const char* first, double& value) const {
    const char* digits = first + (first != end_ && *first == '-' ? 1 : 0);
    if (digits == end_ || !is_digit(*digits) ||
        (*digits == '0' && digits + 1 != end_ && is_digit(digits[1]))) {
      return nullptr;
    }
    const auto [last, error] = parse_decimal(first, end_, value);
    // from_chars does not distinguish underflow from overflow.
    if (error != std::errc()) value = std::strtod(std::string(first, last).c_str(), nullptr);
    if (value == 0 && last - digits == 1) value = 0;  // the integer -0 has no sign
    return last[-1] == '.' ? nullptr : last;
  }

  double parse_number_token() {
    double value = 0;
    const char* last = scan_number(position_, value);
    if (last == nullptr) {
      const bool is_number = position_ != end_ && (is_digit(*position_) || *position_ == '.');
      const bool is_text = position_ != end_ && !std::string_view(",:]}").contains(*position_);
      if (is_number) throw_error("syntax error: invalid number; write it as in 1, 0.5 or 1e-3");
      throw_syntax_error(
          "a value", is_text ? "; JSON has no NaN, Infinity or text outside double quotes" : "");
    }
    if (!std::isfinite(value)) throw_error("the number is too large for float64");
    position_ = last;
    return value;
  }

  // The result is valid until the next call.
  std::string_view parse_string() {
    const std::string_view remaining(position_ + 1, end_);
    const std::string_view text = remaining.substr(0, remaining.find('"'));
    uint8_t needs_decoding = text.size() == remaining.size() ? 1 : 0;
    for (const char character : text) {  // without a branch, so that it is vectorized
      needs_decoding |= static_cast<uint8_t>(static_cast<int8_t>(character) < ' ') |
                        static_cast<uint8_t>(character == '\\');
    }
    if (needs_decoding != 0) return decode_string();
    position_ += text.size() + 2;
    return text;
  }

  // nlohmann/json decodes the escapes and validates the UTF-8.
  std::string_view decode_string() {
    const char* last = position_ + 1;
    for (; last != end_ && *last != '"'; ++last) {
      if (*last == '\\' && last + 1 != end_) ++last;
    }
    if (last != end_) ++last;
    try {
      decoded_string_ = nlohmann::json::parse(position_, last).get<std::string>();
    } catch (const nlohmann::json::parse_error& error) {
      position_ += std::min<size_t>(error.byte - 1, last - position_);
      std::string_view cause = error.what();
      cause.remove_prefix(cause.find(" - ") + 3);
      throw_error(std::format("syntax error: {}", cause.substr(0, cause.find("; last read"))));
    }
    position_ = last;
    return decoded_string_;
  }

  uint32_t store_string(std::string_view text) {
    // Interning stores a second copy, and long strings such as data URIs rarely repeat.
    constexpr size_t max_interned_length = 256;
    if (text.size() <= max_interned_length) return document_.intern(text);
    document_.strings.emplace_back(text);
    return static_cast<uint32_t>(document_.strings.size()) - 1;
  }

  // Appends a node and its descendants. `key` and `parent_key` are indices of strings.
  Node& parse_value(uint32_t key, uint32_t parent_key, int depth) {
    Node& node = document_.nodes.emplace_back();
    node.key = key;
    const char token = peek_token();
    if (token == '[' || token == '{') {
      try {
        limits::max_json_depth.check_value(depth);
      } catch (const UnlocatedInputError& limit_error) {
        throw_error(limit_error.what());
      }
      ++position_;
      node.type = token == '[' ? JsonDocument::array : JsonDocument::object;
      if (token == '{' || !parse_float_array(node, key == 0 ? parent_key : key)) {
        parse_children(node, depth);
      }
    } else if (token == '"') {
      node.type = JsonDocument::string;
      node.range = {store_string(parse_string()), 0};
    } else if (consume_text("true") || consume_text("false")) {
      node.type = JsonDocument::boolean;
      node.value = token == 't' ? 1 : 0;
    } else if (!consume_text("null")) {
      node.type = JsonDocument::number;
      node.value = parse_number_token();
    }
    return node;
  }

  uint32_t parse_key() {
    if (peek_token() != '"') throw_syntax_error("a key in double quotes");
    const uint32_t key = document_.intern(parse_string());
    if (peek_token() != ':') throw_syntax_error("':'");
    ++position_;
    return key;
  }

  void parse_children(Node& parent, int depth) {
    const bool is_object = parent.type == JsonDocument::object;
    const char closing_bracket = is_object ? '}' : ']';
    for (uint32_t* link = &parent.range.first; peek_token() != closing_bracket;) {
      const uint32_t key = is_object ? parse_key() : 0;
      *link = static_cast<uint32_t>(document_.nodes.size());
      ++parent.range.count;
      link = &parse_value(key, parent.key, depth + 1).next;
      if (peek_token() == closing_bracket) break;
      if (!consume_text(",")) throw_syntax_error(is_object ? "',' or '}'" : "',' or ']'");
    }
    ++position_;
    if (is_object) record_duplicate_keys(parent);
  }

  void record_duplicate_keys(const JsonDocument::Node& object) {
    constexpr size_t max_duplicate_count = 20;
    key_owners_.resize(document_.strings.size());
    for (uint32_t child = object.range.first; child != JsonDocument::invalid_index;) {
      const JsonDocument::Node& member = document_.nodes[child];
      if (std::exchange(key_owners_[member.key], &object) == &object &&
          document_.duplicate_key_nodes.size() < max_duplicate_count) {
        document_.duplicate_key_nodes.push_back(child);
      }
      child = member.next;
    }
  }

  // Packs an array of numbers, which is the value of `owner_key` or one of its rows. Consumes
  // nothing, and returns false, if the array has any other content.
  bool parse_float_array(Node& array_node, uint32_t owner_key) {
    const size_t first = document_.floats.size();
    const size_t first_rounding_error = document_.rounding_errors.size();
    const std::string_view key = document_.strings[owner_key];
    const bool is_position_array = key == "pos" || key == "translation" || key == "matrix";
    // Smaller numbers are rounded by less than 1e-6.
    const double min_precise_magnitude = is_position_array ? 32 : HUGE_VAL;
    for (const char* cursor = skip_whitespace(position_);;) {
      double value = 0;
      cursor = scan_number(cursor, value);
      if (cursor == nullptr || !std::isfinite(static_cast<float>(value))) break;
      if (std::abs(value) >= min_precise_magnitude && value != static_cast<float>(value)) {
        document_.rounding_errors.emplace_back(document_.floats.size(),
                                               value - static_cast<float>(value));
      }
      document_.floats.push_back(static_cast<float>(value));
      cursor = skip_whitespace(cursor);
      const bool has_comma = cursor != end_ && *cursor == ',';
      if (has_comma) cursor = skip_whitespace(cursor + 1);
      if (cursor != end_ && *cursor == ']') {
        array_node.type = JsonDocument::float_array;
        array_node.range = {static_cast<uint32_t>(first),
                            static_cast<uint32_t>(document_.floats.size() - first)};
        position_ = cursor + 1;
        return true;
      }
      if (!has_comma) break;
    }
    document_.floats.resize(first);
    document_.rounding_errors.resize(first_rounding_error);
    return false;
  }

  JsonDocument& document_;
  const char* begin_;
  const char* position_;
  const char* end_;
  std::string decoded_string_;
  std::vector<const Node*> key_owners_;  // the last object with each string as a key
};

}  // namespace

uint32_t JsonDocument::parse(std::string_view text) {
  const auto root = static_cast<uint32_t>(nodes.size());
  JsonParser(*this, text).parse_document();
  return root;
}

uint32_t JsonDocument::intern(std::string_view text) {
  if (const auto entry = string_indices.find(text); entry != string_indices.end()) {
    return entry->second;
  }
  const auto index = static_cast<uint32_t>(strings.size());
  string_indices.emplace(strings.emplace_back(text), index);
  return index;
}

uint32_t JsonDocument::append_child(uint32_t parent, std::string_view key) {
  uint32_t* link = &nodes[parent].range.first;
  while (*link != invalid_index) link = &nodes[*link].next;
  *link = static_cast<uint32_t>(nodes.size());
  nodes.emplace_back().key = intern(key);
  ++nodes[parent].range.count;
  return *link;
}

void JsonDocument::unpack_float_array(uint32_t node) {
  const Range slice = nodes[node].range;
  nodes[node].type = JsonDocument::array;
  nodes[node].range.first = static_cast<uint32_t>(nodes.size());
  for (uint32_t i = 0; i < slice.count; ++i) {
    Node& element = nodes.emplace_back();
    element.type = number;
    element.value = floats[slice.first + i];
    if (i + 1 < slice.count) element.next = static_cast<uint32_t>(nodes.size());
  }
}

std::string quote_json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

JsonDocument parse_json(const Path& file, std::string_view text) {
  JsonDocument document{.file = file};
  // An upper bound that avoids reallocation; unused pages are never committed.
  document.floats.reserve(text.size() / 2);
  try {
    document.parse(text);
  } catch (const UnlocatedInputError& error) {
    throw InputError(file, error.what());
  }
  document.file_node_count = document.nodes.size();
  return document;
}

}  // namespace animate
