#pragma once

#include "core/io/gltf/gltf_file.hpp"

namespace animate {

// `reference` is an accessor's index. Its elements must have `component_count` components.

// Normalized integers are scaled.
std::vector<float> read_float_accessor(const GltfFile& file, const JsonValue& reference,
                                       int component_count);
std::vector<uint32_t> read_uint_accessor(const GltfFile& file, const JsonValue& reference,
                                         int component_count);

template <class Vector>
std::vector<Vector> read_vector_accessor(const GltfFile& file, const JsonValue& reference) {
  constexpr size_t component_count = sizeof(Vector) / sizeof(float);
  const std::vector<float> components = read_float_accessor(file, reference, component_count);
  const auto* first = reinterpret_cast<const Vector*>(components.data());
  return {first, first + components.size() / component_count};
}

int read_component_count(const GltfFile& file, const JsonValue& reference);

}  // namespace animate
