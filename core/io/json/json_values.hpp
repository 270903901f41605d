#pragma once

#include <cstring>

#include "core/base/limits.hpp"
#include "core/io/load_context.hpp"

namespace animate {

// Readers for the value types that several scene objects share.

// Throws unless the array's length is a multiple of `component_count`.
std::span<const float> read_float_tuples(const JsonValue& array, size_t component_count,
                                         std::vector<float>& scratch);

// Reads a flat or nested array of floats or float vectors.
template <class Vector>
std::vector<Vector> read_array(const JsonValue& array) {
  std::vector<float> scratch;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a Vector may be one float
  const auto numbers = read_float_tuples(array, sizeof(Vector) / sizeof(float), scratch);
  std::vector<Vector> values(numbers.size_bytes() / sizeof(Vector));
  if (!values.empty()) {
    std::memcpy(static_cast<void*>(values.data()), numbers.data(), numbers.size_bytes());
  }
  return values;
}

void check_min_length(const JsonValue& array, size_t actual_count, size_t min_count,
                      std::string_view item_name);

// The first `count` elements, one per `item_name`. Empty when the array is absent.
template <class Vector>
std::vector<Vector> read_array(const JsonValue& array, size_t count, std::string_view item_name) {
  if (!array) return {};
  std::vector<Vector> values = read_array<Vector>(array);
  check_min_length(array, values.size(), count, item_name);
  values.resize(count);
  return values;
}

// Validates numbers[offset] as an integer in [min_value, count). `plural_name` names the indexed
// elements in the error message.
int read_index(const JsonValue& array, std::span<const float> numbers, size_t offset, int min_value,
               size_t count, std::string_view plural_name);

vec2 read_vec2(const JsonValue& value, vec2 default_value);
vec3 read_vec3(const JsonValue& value, vec3 default_value);
vec4 read_vec4(const JsonValue& value, vec4 default_value);
vec3 read_direction(const JsonValue& value, vec3 default_value);
// A scalar is broadcast to all components.
vec3 read_vec3_or_scalar(const JsonValue& value, vec3 default_value);
vec2 read_vec2_or_scalar(const JsonValue& value, vec2 default_value);

// An integer in [min_value, limit.max_value].
int read_count(const JsonValue& value, int min_value, const Limit& limit, int default_value);
size_t read_choice(const JsonValue& value, std::span<const std::string_view> names,
                   size_t default_value);

// Three numbers, a name or "#rrggbb".
vec3 read_color(const JsonValue& value, vec3 default_value);
std::vector<vec3> read_colors(const JsonValue& array);

// As make_look_at_transform, but throws at the location of `source` if the basis is degenerate.
mat4 make_validated_transform(const JsonValue& source, vec3 origin, vec3 up, vec3 forward);
mat4 read_transform(const JsonValue& value, LoadContext& context);

}  // namespace animate
