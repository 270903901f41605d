#include "core/io/gltf/gltf_instancing.hpp"

#include "core/base/limits.hpp"
#include "core/io/gltf/gltf_accessors.hpp"

namespace animate {

std::vector<int> add_instance_nodes(const GltfFile& file, const JsonValue& node, int node_index,
                                    size_t primitive_count, SceneGraph& graph) {
  constexpr Limit max_instance_count{"instanced primitives per model", 1 << 20};
  const JsonValue attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
  const std::vector<JsonValue> members = attributes.get_members();
  if (members.empty() || primitive_count == 0) return {node_index};
  // Custom attributes, such as _ID, also determine the number of instances.
  const int count =
      file.get_element(members[0], "accessors").get_required_member("count").as_int(1, 0);
  attributes.with_error_location([&] {
    max_instance_count.check_value(
        static_cast<double>(graph.objects.size() + count * primitive_count));
  });
  const auto read_attribute = [&]<class Vector>(std::string_view name, Vector default_value) {
    if (!attributes[name]) return std::vector<Vector>(count, default_value);
    std::vector<Vector> values = read_vector_accessor<Vector>(file, attributes[name]);
    if (std::ssize(values) != count) {
      attributes[name].throw_error(
          std::format("has {} elements, but {} has {}", values.size(), members[0].key(), count));
    }
    return values;
  };
  const std::vector<vec3> translations = read_attribute("TRANSLATION", vec3(0));
  const std::vector<vec4> rotations = read_attribute("ROTATION", vec4(0, 0, 0, 1));
  const std::vector<vec3> scales = read_attribute("SCALE", vec3(1));
  std::vector<int> indices;
  indices.reserve(count);
  for (const auto [translation, rotation, scale] :
       std::views::zip(translations, rotations, scales)) {
    indices.push_back(add_child_node(
        graph, {.parent_index = node_index,
                .translation = translation,
                .rotation = normalize(quat(rotation.w, rotation.x, rotation.y, rotation.z)),
                .scale = scale}));
  }
  return indices;
}

}  // namespace animate
