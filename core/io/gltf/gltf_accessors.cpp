#include "core/io/gltf/gltf_accessors.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/io/json/json_values.hpp"

namespace animate {
namespace {

enum ComponentType : uint16_t {
  int8_component = 5120,
  uint8_component = 5121,
  int16_component = 5122,
  uint16_component = 5123,
  uint32_component = 5125,
  float_component = 5126
};

struct AccessorLayout {
  int component_type = 0;
  bool is_normalized = false;
  size_t component_count = 1;
  size_t element_count = 0;
  size_t byte_offset = 0;
  size_t byte_stride = 0;  // 0 when tightly packed
};

template <class Stored, class Number>
std::vector<Number> decode_components(std::string_view bytes, const AccessorLayout& layout) {
  const size_t element_size = sizeof(Stored) * layout.component_count;
  const size_t stride = layout.byte_stride == 0 ? element_size : layout.byte_stride;
  if (layout.byte_offset + (layout.element_count - 1) * stride + element_size > bytes.size()) {
    throw UnlocatedInputError(
        std::format("is out of range: {} elements do not fit its buffer view's {} bytes",
                    layout.element_count, bytes.size()));
  }
  std::vector<Number> values(layout.element_count * layout.component_count);
  Number* value = values.data();
  for (size_t element = 0; element < layout.element_count; ++element) {
    const char* source = &bytes[layout.byte_offset + element * stride];
    for (size_t component = 0; component < layout.component_count; ++component) {
      Stored stored{};
      std::memcpy(&stored, source + component * sizeof stored, sizeof stored);
      *value++ = stored;  // NOLINT(bugprone-signed-char-misuse): it is a number
    }
  }
  if constexpr (std::is_floating_point_v<Stored>) {
    if (!std::ranges::all_of(values, [](float number) { return std::isfinite(number); })) {
      throw UnlocatedInputError("holds a number that is not finite");
    }
  } else if constexpr (std::is_floating_point_v<Number>) {
    const auto max_value = static_cast<float>(std::numeric_limits<Stored>::max());
    for (float& number : values) {
      number = layout.is_normalized ? std::max(number / max_value, -1.F) : number;
    }
  }
  return values;
}

template <class Number>
std::vector<Number> decode_elements(std::string_view bytes, const AccessorLayout& layout) {
  const int type = layout.component_type;
  if (type == uint8_component) return decode_components<uint8_t, Number>(bytes, layout);
  if (type == uint16_component) return decode_components<uint16_t, Number>(bytes, layout);
  if (type == uint32_component) return decode_components<uint32_t, Number>(bytes, layout);
  if constexpr (std::is_floating_point_v<Number>) {
    if (type == int8_component) return decode_components<int8_t, Number>(bytes, layout);
    if (type == int16_component) return decode_components<int16_t, Number>(bytes, layout);
    if (type == float_component) return decode_components<float, Number>(bytes, layout);
  }
  throw UnlocatedInputError(std::format("its component type {} is not allowed for its use", type));
}

template <class Number>
std::vector<Number> convert_draco_values(const std::vector<float>& values) {
  const auto is_index = [](float value) { return value >= 0 && value <= 0x1p24F; };
  if (std::is_integral_v<Number> && !std::ranges::all_of(values, is_index)) {
    throw UnlocatedInputError("its Draco attribute holds an index that is out of range");
  }
  return {values.begin(), values.end()};
}

template <class Number>
void apply_sparse_values(const GltfFile& file, const JsonValue& sparse, AccessorLayout layout,
                         std::vector<Number>& values) {
  const size_t element_count = layout.element_count;
  const JsonValue count = sparse.get_required_member("count");
  layout.element_count = count.as_int(1, 0);
  if (layout.element_count > element_count) count.throw_error("exceeds the accessor's count");
  const auto decode_part = [&]<class Part>(std::string_view key, AccessorLayout part_layout) {
    const JsonValue part = sparse.get_required_member(key);
    part_layout.byte_offset = read_byte_count(part["byteOffset"]);
    part_layout.byte_stride = 0;
    return decode_elements<Part>(file.get_buffer_view_data(part.get_required_member("bufferView")),
                                 part_layout);
  };
  const auto replacements = decode_part.template operator()<Number>("values", layout);
  const auto indices = decode_part.template operator()<uint32_t>(
      "indices", {.component_type = sparse["indices"]["componentType"].as_int(0, 0),
                  .element_count = layout.element_count});
  const size_t width = layout.component_count;
  for (size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] >= element_count) {
      sparse.throw_error(std::format("sparse index {} is out of range", indices[i]));
    }
    std::copy_n(&replacements[i * width], width, &values[indices[i] * width]);
  }
}

template <class Number>
std::vector<Number> read_accessor(const GltfFile& file, const JsonValue& reference,
                                  int component_count) {
  const JsonValue accessor = file.get_element(reference, "accessors");
  if (read_component_count(file, reference) != component_count) {
    reference.throw_error(std::format("needs an accessor with {} components per element, not {}",
                                      component_count, accessor["type"].as_string()));
  }
  return accessor.with_error_location([&] {
    const JsonValue count = accessor.get_required_member("count");
    limits::max_accessor_component_count.check_value(count.as_double() * component_count);
    AccessorLayout layout{accessor.get_required_member("componentType").as_int(0, 0),
                          accessor["normalized"].as_bool(), static_cast<size_t>(component_count),
                          static_cast<size_t>(count.as_int(1, 0)),
                          read_byte_count(accessor["byteOffset"])};
    std::vector<Number> values;
    if (const std::vector<float>* decoded = file.find_draco_attribute(reference)) {
      values = convert_draco_values<Number>(*decoded);
      layout.element_count = values.size() / layout.component_count;
    } else if (const JsonValue view = accessor["bufferView"]) {
      layout.byte_stride = file.get_element(view, "bufferViews")["byteStride"].as_int(0, 0);
      values = decode_elements<Number>(file.get_buffer_view_data(view), layout);
    } else {
      values.resize(layout.element_count * layout.component_count);
    }
    if (accessor["sparse"]) apply_sparse_values(file, accessor["sparse"], layout, values);
    return values;
  });
}

}  // namespace

int read_component_count(const GltfFile& file, const JsonValue& reference) {
  constexpr std::array<std::string_view, 7> types{"SCALAR", "VEC2", "VEC3", "VEC4",
                                                  "MAT2",   "MAT3", "MAT4"};
  constexpr std::array counts{1, 2, 3, 4, 4, 9, 16};
  const JsonValue accessor = file.get_element(reference, "accessors");
  return counts[read_choice(accessor.get_required_member("type"), types, 0)];
}

std::vector<float> read_float_accessor(const GltfFile& file, const JsonValue& reference,
                                       int component_count) {
  return read_accessor<float>(file, reference, component_count);
}

std::vector<uint32_t> read_uint_accessor(const GltfFile& file, const JsonValue& reference,
                                         int component_count) {
  return read_accessor<uint32_t>(file, reference, component_count);
}

}  // namespace animate
