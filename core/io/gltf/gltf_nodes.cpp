#include "core/io/gltf/gltf_nodes.hpp"

#include "core/io/json/json_values.hpp"

namespace animate {
namespace {

// The float32 rounding error of the three numbers of `array` from index `offset`.
vec3 read_rounding_residual(const JsonValue& array, size_t offset) {
  const std::vector<double> numbers = array.as_double_array();
  if (numbers.size() < offset + 3) return vec3(0);
  const dvec3 precise(numbers[offset], numbers[offset + 1], numbers[offset + 2]);
  return precise - dvec3(vec3(precise));
}

Node read_node_transform(const JsonValue& json) {
  const vec4 rotation = read_vec4(json["rotation"], {0, 0, 0, 1});
  Node node{
      .translation = read_vec3(json["translation"], vec3(0)),
      .rotation = normalize(quat(rotation.w, rotation.x, rotation.y, rotation.z)),
      .scale = read_vec3(json["scale"], vec3(1)),
      .visibility = json["extensions"]["KHR_node_visibility"]["visible"].as_bool(true) ? 1.F : 0.F};
  node.translation_residual = read_rounding_residual(json["translation"], 0);
  if (const JsonValue array = json["matrix"]) {
    const std::vector<mat4> matrices = read_array<mat4>(array);
    if (matrices.size() != 1) array.throw_error("expected 16 numbers");
    if (matrices[0] != mat4(1)) {
      node.rest_transform = matrices[0];
      node.translation_residual = read_rounding_residual(array, 12);
    }
  }
  return node;
}

}  // namespace

void read_gltf_nodes(const GltfFile& file, SceneGraph& graph) {
  const std::span entries = file.get_array("nodes");
  std::vector nodes(std::from_range, entries | std::views::transform(read_node_transform));
  for (int index = 0; index < std::ssize(entries); ++index) {
    for (const int child : file.read_indices(entries[index]["children"], "nodes")) {
      if (nodes[child].parent_index) {
        entries[index].throw_error(
            std::format("node {} has two parents, or is part of a cycle", child));
      }
      nodes[child].parent_index = index;
    }
  }
  for (const JsonValue& skin : file.get_array("skins")) {
    for (const int joint : file.read_indices(skin["joints"], "nodes")) {
      nodes[joint].is_skin_joint = true;
    }
  }
  add_root_node(graph, {});
  file.get_root()["nodes"].with_error_location([&] { add_descendant_nodes(graph, nodes); });
}

std::vector<int> find_scene_nodes(const GltfFile& file, const SceneGraph& graph) {
  const bool has_scenes = !file.get_array("scenes").empty();
  std::vector<bool> is_included(graph.nodes.size(), !has_scenes);
  if (has_scenes) {
    const JsonValue scene = file.get_element(file.get_root()["scene"], "scenes");
    for (const int root : file.read_indices(scene["nodes"], "nodes")) is_included[root + 1] = true;
  }
  for (const int index : graph.topological_order) {
    if (is_included[graph.nodes[index].parent_index.value_or(0)]) is_included[index] = true;
  }
  return std::views::iota(1, static_cast<int>(graph.nodes.size())) |
         std::views::filter([&](int index) { return is_included[index]; }) |
         std::ranges::to<std::vector>();
}

}  // namespace animate
