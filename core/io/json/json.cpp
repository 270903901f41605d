#include "core/io/json/json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <limits>

#include "core/base/strings.hpp"

namespace animate {
namespace {

std::string escape_key(std::string_view key) {
  std::string escaped;
  for (const char character : key) {
    if (character == '~' || character == '/') {
      escaped += character == '~' ? "~0" : "~1";
    } else {
      escaped += character;
    }
  }
  return escaped;
}

// Depth-first search: nodes store no parent index, because only error messages need it.
std::optional<std::string> find_json_pointer(const JsonDocument& document, uint32_t root_index,
                                             uint32_t target_index) {
  if (root_index == target_index) return "";
  const JsonDocument::Node& parent = document.nodes[root_index];
  if (parent.type != JsonDocument::array && parent.type != JsonDocument::object) {
    return std::nullopt;
  }
  size_t index = 0;
  for (uint32_t child = parent.range.first; child != JsonDocument::invalid_index; ++index) {
    if (const auto child_pointer = find_json_pointer(document, child, target_index)) {
      const bool is_member = parent.type == JsonDocument::object;
      return '/' +
             (is_member ? escape_key(JsonValue(document, child).key()) : std::to_string(index)) +
             *child_pointer;
    }
    child = document.nodes[child].next;
  }
  return std::nullopt;
}

}  // namespace

JsonDocument::Type JsonValue::type() const {
  return document_ == nullptr ? JsonDocument::null
                              : static_cast<JsonDocument::Type>(document_->nodes[node_index_].type);
}

JsonValue JsonValue::operator[](std::string_view key) const {
  if (!*this) return {};
  if (!is_object()) throw_type_error("an object");
  JsonValue found;
  for (uint32_t child = document_->nodes[node_index_].range.first;
       child != JsonDocument::invalid_index;) {
    const JsonDocument::Node& node = document_->nodes[child];
    if (document_->strings[node.key] == key) found = JsonValue(*document_, child);
    child = node.next;
  }
  return found;
}

JsonValue JsonValue::get_required_member(std::string_view key) const {
  const JsonValue value = (*this)[key];
  if (!value) throw_error(std::format("\"{}\" is missing", key));
  return value;
}

std::vector<JsonValue> JsonValue::get_children() const {
  std::vector<JsonValue> children;
  children.reserve(size());
  for (uint32_t child = document_->nodes[node_index_].range.first;
       child != JsonDocument::invalid_index; child = document_->nodes[child].next) {
    children.emplace_back(*document_, child);
  }
  return children;
}

std::vector<JsonValue> JsonValue::get_members() const {
  if (!*this) return {};
  if (!is_object()) throw_type_error("an object");
  return get_children();
}

std::vector<JsonValue> JsonValue::get_elements() const {
  if (!*this) return {};
  if (type() == JsonDocument::float_array) throw_element_error(0, "a number is not allowed here");
  if (!is_array()) throw_type_error("an array");
  return get_children();
}

size_t JsonValue::size() const {
  return is_array() || is_object() ? document_->nodes[node_index_].range.count : 0;
}

double JsonValue::as_double() const {
  if (!is_number()) throw_type_error("a number");
  return document_->nodes[node_index_].value;
}

float JsonValue::as_float() const {
  const auto value = static_cast<float>(as_double());
  if (!std::isfinite(value)) throw_error("the number is too large for float32");
  return value;
}

float JsonValue::as_positive_float(float default_value) const {
  if (*this && as_float() <= 0) throw_error("must be greater than 0");
  return as_float(default_value);
}

float JsonValue::as_non_negative_float(float default_value) const {
  if (*this && as_float() < 0) throw_error("must not be negative");
  return as_float(default_value);
}

int JsonValue::as_int(int min_value, int default_value) const {
  if (!*this) return default_value;
  const double value = as_double();
  if (value != std::floor(value)) {
    throw_error(std::format("expected an integer, not {}", format_number(value)));
  }
  if (value < min_value) {
    throw_error(std::format("must be at least {}, not {}", min_value, format_number(value)));
  }
  if (value > std::numeric_limits<int>::max()) {
    throw_error(std::format("{} exceeds the maximum of {}", format_number(value),
                            std::numeric_limits<int>::max()));
  }
  return static_cast<int>(value);
}

bool JsonValue::as_bool(bool default_value) const {
  if (!*this) return default_value;
  const bool is_zero_or_one = is_number() && (as_double() == 0 || as_double() == 1);
  if (!is_boolean() && !is_zero_or_one) throw_type_error("true or false");
  return document_->nodes[node_index_].value != 0;
}

std::string_view JsonValue::as_string() const {
  if (!is_string()) throw_type_error("a string");
  return document_->strings[document_->nodes[node_index_].range.first];
}

std::span<const float> JsonValue::as_float_array(std::vector<float>& scratch) const {
  if (!*this) return {};
  if (type() == JsonDocument::float_array) {
    const JsonDocument::Range range = document_->nodes[node_index_].range;
    return std::span(document_->floats).subspan(range.first, range.count);
  }
  if (!is_array()) throw_type_error("an array of numbers");
  scratch.clear();
  const auto append_component = [&](const JsonValue& element) {
    scratch.push_back(element.is_boolean() ? static_cast<float>(element.as_bool())
                                           : element.as_float());
  };
  const std::vector<JsonValue> rows = get_children();
  for (const JsonValue& row : rows) {
    if (row.size() != rows[0].size()) {
      row.throw_error("differs in length from the first element of its array");
    }
    if (row.type() == JsonDocument::float_array) {
      const auto values = row.as_float_array(scratch);
      scratch.insert(scratch.end(), values.begin(), values.end());
    } else if (row.is_array()) {
      for (const JsonValue& element : row.get_children()) append_component(element);
    } else {
      append_component(row);
    }
  }
  return scratch;
}

std::vector<double> JsonValue::as_double_array() const {
  std::vector<double> values;
  const auto append_values = [&](this const auto& self, const JsonValue& value) -> void {
    const JsonDocument& document = *value.document_;
    const JsonDocument::Node& node = document.nodes[value.node_index_];
    if (value.type() == JsonDocument::array) {
      for (const JsonValue& element : value.get_children()) self(element);
    } else if (value.type() == JsonDocument::float_array) {
      const auto& errors = document.rounding_errors;
      auto error = std::ranges::lower_bound(errors, node.range.first, {},
                                            &std::pair<uint32_t, float>::first);
      for (uint32_t index = node.range.first; index < node.range.first + node.range.count;
           ++index) {
        values.push_back(document.floats[index]);
        if (error != errors.end() && error->first == index) values.back() += (error++)->second;
      }
    } else {
      values.push_back(node.value);
    }
  };
  if (*this) append_values(*this);
  return values;
}

std::string JsonValue::serialize() const {
  std::vector<float> scratch;
  if (is_string()) return quote_json_string(as_string());
  if (type() == JsonDocument::float_array) {
    return std::format("[{}]", join_strings(as_float_array(scratch), ","));
  }
  if (is_number()) return format_number(as_double());
  if (!is_array() && !is_object()) return *this ? std::format("{}", as_bool()) : "null";
  std::vector<std::string> fields;
  for (const JsonValue& child : get_children()) {
    fields.push_back((is_object() ? quote_json_string(child.key()) + ':' : "") + child.serialize());
  }
  const std::string body = join_strings(fields, ",");
  return is_object() ? '{' + body + '}' : '[' + body + ']';
}

std::string JsonValue::format_location(std::string_view suffix) const {
  const std::string pointer =
      find_json_pointer(*document_, 0, node_index_).value_or("") + std::string(suffix);
  const bool is_option = node_index_ >= document_->file_node_count;
  if (pointer.empty()) return file().string();
  return std::format("{}: {}{}", file().string(), pointer, is_option ? " (set by an option)" : "");
}

void JsonValue::throw_error(std::string_view cause) const {
  if (document_ == nullptr) throw UnlocatedInputError(std::string(cause));
  throw InputError(std::format("{}: {}", format_location(), cause));
}

void JsonValue::throw_element_error(size_t index, std::string_view cause) const {
  const size_t row_length =
      type() == JsonDocument::array && size() > 0 ? get_children()[0].size() : 0;
  const std::string suffix = row_length > 0
                                 ? std::format("/{}/{}", index / row_length, index % row_length)
                                 : std::format("/{}", index);
  throw InputError(std::format("{}: {}", format_location(suffix), cause));
}

void JsonValue::throw_type_error(std::string_view expected) const {
  constexpr std::array<std::string_view, 7> names{"null",     "a boolean", "a number", "a string",
                                                  "an array", "an array",  "an object"};
  throw_error(std::format("expected {}, not {}", expected, names[type()]));
}

}  // namespace animate
