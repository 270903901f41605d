#pragma once

#include <nlohmann/json.hpp>

#include "core/base/hash.hpp"

namespace animate {

// Builds small glTF files. It starts with one node that shows one triangle.
class GltfBuilder {
 public:
  GltfBuilder();

  // Each returns the new item's index.
  int add_buffer_view(std::string_view bytes);
  template <class Number = float>
  int add_accessor(const std::vector<Number>& numbers, int component_count) {
    constexpr int unsigned_type = sizeof(Number) == 1 ? 5121 : (sizeof(Number) == 2 ? 5123 : 5125);
    const int type = std::is_floating_point_v<Number>
                         ? 5126
                         : unsigned_type - (std::is_signed_v<Number> ? 1 : 0);
    return add_accessor_json(add_buffer_view(as_byte_string<Number>(numbers)), type,
                             numbers.size() / component_count, component_count);
  }
  void add_animation_channel(int node, const std::string& path, const std::vector<float>& times,
                             const std::vector<float>& values,
                             const std::string& interpolation = "LINEAR");

  nlohmann::json& get_primitive() { return json["meshes"][0]["primitives"][0]; }
  std::string serialize_glb() const;

  nlohmann::json json;
  std::string buffer;

 private:
  int add_accessor_json(int view, int component_type, size_t count, int component_count);
};

}  // namespace animate
