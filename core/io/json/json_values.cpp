#include "core/io/json/json_values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>

#include "core/base/strings.hpp"

namespace animate {
namespace {

// Names and values as in CSS.
constexpr auto named_colors = std::to_array<std::pair<std::string_view, uint32_t>>({
    {"beige", 0xF5F5DC},     {"black", 0x000000},     {"blue", 0x0000FF},     {"brown", 0xA52A2A},
    {"chocolate", 0xD2691E}, {"coral", 0xFF7F50},     {"crimson", 0xDC143C},  {"cyan", 0x00FFFF},
    {"gold", 0xFFD700},      {"gray", 0x808080},      {"green", 0x008000},    {"grey", 0x808080},
    {"hotpink", 0xFF69B4},   {"indigo", 0x4B0082},    {"ivory", 0xFFFFF0},    {"khaki", 0xF0E68C},
    {"lavender", 0xE6E6FA},  {"lime", 0x00FF00},      {"magenta", 0xFF00FF},  {"maroon", 0x800000},
    {"navy", 0x000080},      {"olive", 0x808000},     {"orange", 0xFFA500},   {"orchid", 0xDA70D6},
    {"pink", 0xFFC0CB},      {"plum", 0xDDA0DD},      {"purple", 0x800080},   {"red", 0xFF0000},
    {"royalblue", 0x4169E1}, {"salmon", 0xFA8072},    {"seagreen", 0x2E8B57}, {"silver", 0xC0C0C0},
    {"skyblue", 0x87CEEB},   {"steelblue", 0x4682B4}, {"tan", 0xD2B48C},      {"teal", 0x008080},
    {"tomato", 0xFF6347},    {"turquoise", 0x40E0D0}, {"violet", 0xEE82EE},   {"wheat", 0xF5DEB3},
    {"white", 0xFFFFFF},     {"yellow", 0xFFFF00},
});

uint32_t parse_color(const JsonValue& value) {
  std::string text = to_lowercase(value.as_string());
  if (text.size() == 4 && text[0] == '#') {
    text = std::format("#{0}{0}{1}{1}{2}{2}", text[1], text[2], text[3]);
  }
  uint32_t rgb = 0;
  if (text.size() == 7 && text[0] == '#' &&
      std::from_chars(&text[1], &text[7], rgb, 16).ptr == &text[7]) {
    return rgb;
  }
  std::vector<std::string_view> names;
  for (const auto& [name, named_rgb] : named_colors) {
    if (name == text) return named_rgb;
    names.push_back(name);
  }
  value.throw_error(
      std::format("\"{}\" is not #rrggbb or a color name; the closest match is \"{}\", of {}",
                  value.as_string(), find_closest_match(text, names), join_strings(names, ", ")));
}

template <class Vector>
Vector read_vector(const JsonValue& value, Vector default_value) {
  if (!value) return default_value;
  std::vector<float> scratch;
  const auto numbers = value.as_float_array(scratch);
  if (std::ssize(numbers) != Vector::length()) {
    value.throw_error(std::format("expected {} numbers, not {}", Vector::length(), numbers.size()));
  }
  std::ranges::copy(numbers, &default_value.x);
  return default_value;
}

}  // namespace

std::span<const float> read_float_tuples(const JsonValue& array, size_t component_count,
                                         std::vector<float>& scratch) {
  const auto numbers = array.as_float_array(scratch);
  if (numbers.size() % component_count != 0) {
    array.throw_error(std::format("has {}, which is not a multiple of {}",
                                  format_count(numbers.size(), "number"), component_count));
  }
  if (array.type() == JsonDocument::array && numbers.size() > array.size()) {
    const size_t row_length = numbers.size() / array.size();
    if (component_count > 1 && row_length % component_count != 0 &&
        row_length * row_length != component_count) {
      array.throw_error(std::format("has rows of {} numbers, not {}", row_length, component_count));
    }
  }
  return numbers;
}

void check_min_length(const JsonValue& array, size_t actual_count, size_t min_count,
                      std::string_view item_name) {
  if (actual_count >= min_count) return;
  array.throw_error(std::format("is too short: expected one element per {} ({}), not {}", item_name,
                                min_count, actual_count));
}

int read_index(const JsonValue& array, std::span<const float> numbers, size_t offset, int min_value,
               size_t count, std::string_view plural_name) {
  const double index = numbers[offset];
  if (index < min_value || index >= static_cast<double>(count)) {
    array.throw_element_error(offset, std::format("index {} is out of range: there are {} {}",
                                                  index, count, plural_name));
  }
  const auto integer_index = static_cast<int>(index);
  if (integer_index != index) {
    array.throw_element_error(
        offset, std::format("index {} is not an integer", format_number(numbers[offset])));
  }
  return integer_index;
}

vec2 read_vec2(const JsonValue& value, vec2 default_value) {
  return read_vector(value, default_value);
}

vec3 read_vec3(const JsonValue& value, vec3 default_value) {
  return read_vector(value, default_value);
}

vec4 read_vec4(const JsonValue& value, vec4 default_value) {
  return read_vector(value, default_value);
}

vec3 read_direction(const JsonValue& value, vec3 default_value) {
  const vec3 direction = read_vec3(value, default_value);
  if (!std::isnormal(length(direction))) {
    value.throw_error("a direction must have a nonzero, finite length");
  }
  return direction;
}

vec3 read_vec3_or_scalar(const JsonValue& value, vec3 default_value) {
  return value.is_number() ? vec3(value.as_float()) : read_vec3(value, default_value);
}

vec2 read_vec2_or_scalar(const JsonValue& value, vec2 default_value) {
  return value.is_number() ? vec2(value.as_float()) : read_vec2(value, default_value);
}

int read_count(const JsonValue& value, int min_value, const Limit& limit, int default_value) {
  if (value) value.with_error_location([&] { limit.check_value(value.as_double()); });
  return value.as_int(min_value, default_value);
}

size_t read_choice(const JsonValue& value, std::span<const std::string_view> names,
                   size_t default_value) {
  return value ? value.with_error_location(
                     [&] { return parse_choice_index(value.as_string(), names); })
               : default_value;
}

vec3 read_color(const JsonValue& value, vec3 default_value) {
  if (!value.is_string()) return read_vec3(value, default_value);
  const uint32_t rgb = parse_color(value);
  return vec3(rgb >> 16, (rgb >> 8) & 255, rgb & 255) / 255.F;
}

std::vector<vec3> read_colors(const JsonValue& array) {
  if (array.is_string()) return {read_color(array, vec3(0))};
  if (array.type() != JsonDocument::array) return read_array<vec3>(array);
  std::vector<vec3> colors;
  for (const JsonValue& element : array.get_elements()) {
    if (element.is_number()) return read_array<vec3>(array);
    colors.push_back(read_color(element, vec3(0)));
  }
  return colors;
}

mat4 make_validated_transform(const JsonValue& source, vec3 origin, vec3 up, vec3 forward) {
  const mat4 transform = make_look_at_transform(origin, up, forward);
  if (!(length(transform[2]) > 0.5F)) source.throw_error("the forward direction is zero");
  if (!(length(transform[0]) > 0.5F)) {
    source.throw_error(
        "the up direction is zero or parallel to the forward direction; change \"up\" or \"y\"");
  }
  return transform;
}

mat4 read_transform(const JsonValue& value, LoadContext& context) {
  if (!context.warn_unknown_keys(value, "frame")) return mat4(1);
  read_vec3(value["x"], vec3(0));  // derived from y and z, but still validated
  if (value["from"] || value["to"]) {
    const vec3 from = read_vec3(value["from"], {0, 0, 1});
    return make_validated_transform(value, from, read_vec3(value["up"], {0, 1, 0}),
                                    read_vec3(value["to"], vec3(0)) - from);
  }
  return make_validated_transform(value, read_vec3(value["o"], vec3(0)),
                                  read_vec3(value["y"], {0, 1, 0}),
                                  read_vec3(value["z"], {0, 0, 1}));
}

}  // namespace animate
