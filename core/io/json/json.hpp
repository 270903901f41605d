#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/files.hpp"

namespace animate {

// A compact DOM. Scenes consist mostly of numbers, so arrays of numbers are stored as packed floats
// and other values as 16-byte nodes. A general-purpose DOM needs ten times the file size.
struct JsonDocument {
  enum Type : uint8_t { null, boolean, number, string, float_array, array, object };
  static constexpr uint32_t invalid_index = UINT32_MAX;

  // The linked children, an index into `strings`, or a slice of `floats`.
  struct Range {
    uint32_t first;
    uint32_t count;
  };
  struct Node {
    uint32_t next = invalid_index;
    uint32_t key : 29 = 0;  // an index into `strings`
    uint32_t type : 3 = null;
    union {
      double value;
      Range range{invalid_index, 0};
    };
  };

  struct StringHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  Path file;
  std::deque<Node> nodes;  // the root is the first
  std::vector<float> floats;
  // For position arrays: an index into `floats` and the error of its rounding, sorted. Small
  // numbers and exact ones have no entry.
  std::vector<std::pair<uint32_t, float>> rounding_errors;
  std::vector<uint32_t> duplicate_key_nodes;  // the first few members that repeat a key
  std::deque<std::string> strings{""};
  std::unordered_map<std::string, uint32_t, StringHash, std::equal_to<>> string_indices{{"", 0}};
  size_t file_node_count = 0;

  // Appends a value without a parent and returns its node index. Accepts comments and trailing
  // commas. Throws UnlocatedInputError.
  uint32_t parse(std::string_view text);
  uint32_t intern(std::string_view text);
  // Appends a null child to an array or an object.
  uint32_t append_child(uint32_t parent, std::string_view key);
  // Converts a packed float array to an array of nodes.
  void unpack_float_array(uint32_t node);
};

JsonDocument parse_json(const Path& file, std::string_view text);

// Quoted and escaped.
std::string quote_json_string(std::string_view text);

// A view of a value in a JsonDocument, or an absent value; null is treated as absent. Reading it as
// the wrong type throws an InputError with the file and the JSON pointer.
class JsonValue {
 public:
  JsonValue() = default;
  explicit JsonValue(const JsonDocument& document, uint32_t node_index = 0)
      : document_(&document), node_index_(node_index) {}

  explicit operator bool() const { return type() != JsonDocument::null; }
  JsonDocument::Type type() const;
  bool is_string() const { return type() == JsonDocument::string; }
  bool is_number() const { return type() == JsonDocument::number; }
  bool is_boolean() const { return type() == JsonDocument::boolean; }
  bool is_object() const { return type() == JsonDocument::object; }
  bool is_array() const {
    return type() == JsonDocument::array || type() == JsonDocument::float_array;
  }

  // For duplicate keys, the last takes precedence.
  JsonValue operator[](std::string_view key) const;
  JsonValue get_required_member(std::string_view key) const;
  std::string_view key() const { return document_->strings[document_->nodes[node_index_].key]; }
  std::vector<JsonValue> get_members() const;
  // Throws for a packed float array. Empty when absent.
  std::vector<JsonValue> get_elements() const;
  size_t size() const;

  double as_double() const;
  float as_float() const;
  float as_float(float default_value) const { return *this ? as_float() : default_value; }
  float as_positive_float(float default_value) const;
  float as_non_negative_float(float default_value) const;
  int as_int(int min_value, int default_value) const;
  bool as_bool(bool default_value = false) const;
  std::string_view as_string() const;
  // Flattens one level of nested arrays, and reads booleans as 0 and 1. Empty when absent. The
  // result is a view of the document or of `scratch`.
  std::span<const float> as_float_array(std::vector<float>& scratch) const;
  // As as_float_array(), which must succeed, with the precision that the document retains.
  std::vector<double> as_double_array() const;

  // As JSON text.
  std::string serialize() const;

  const Path& file() const { return document_->file; }
  const JsonDocument* get_document() const { return document_; }
  uint32_t get_node_index() const { return node_index_; }
  // "file: /json/pointer", with `suffix` added to the pointer.
  std::string format_location(std::string_view suffix = "") const;
  [[noreturn]] void throw_error(std::string_view cause) const;
  // `index` refers to the result of as_float_array().
  [[noreturn]] void throw_element_error(size_t index, std::string_view cause) const;
  [[noreturn]] void throw_type_error(std::string_view expected) const;

  // Calls `function`, and rethrows an UnlocatedInputError with this value's location.
  template <class Function>
  auto with_error_location(const Function& function) const {
    try {
      return function();
    } catch (const UnlocatedInputError& error) {
      throw_error(error.what());
    }
  }

 private:
  std::vector<JsonValue> get_children() const;

  const JsonDocument* document_ = nullptr;
  uint32_t node_index_ = 0;
};

}  // namespace animate
