#include "core/scene/scene_graph.hpp"

namespace animate {
namespace {

template <class Target>
void append_channels(Channels<Target>& channels, const Channels<Target>& added, size_t offset) {
  for (const auto& [index, channel] : added) {
    channels.emplace_hint(channels.end(), index + static_cast<int>(offset), channel);
  }
}

template <class Matrix>
std::vector<Matrix> compose_node_matrices(const SceneGraph& graph, int frame) {
  std::vector<Matrix> matrices;
  matrices.reserve(graph.nodes.size());
  // Channels are sorted by node index, so one pass replaces a search per node.
  auto channel = graph.node_channels.begin();
  for (const auto& [index, rest] : std::views::enumerate(graph.nodes)) {
    Node node = rest;
    for (; channel != graph.node_channels.end() && channel->first == index; ++channel) {
      apply_channel(channel->second, frame, node);
    }
    matrices.emplace_back(compute_local_transform(node).to_matrix());
    if constexpr (std::is_same_v<Matrix, glm::dmat4>) {
      if (node.translation == rest.translation) {
        matrices.back()[3] += glm::dvec4(node.translation_residual, 0);
      }
    }
  }
  for (const int index : graph.topological_order) {
    const int root = graph.root_indices[index];
    const int parent = graph.nodes[index].parent_index.value_or(root);
    if (parent != root) matrices[index] = matrices[parent] * matrices[index];
  }
  return matrices;
}

}  // namespace

int add_root_node(SceneGraph& graph, const Node& node) {
  const auto index = static_cast<int>(graph.nodes.size());
  graph.nodes.push_back(node);
  graph.root_indices.push_back(index);
  graph.topological_order.push_back(index);
  return index;
}

void add_descendant_nodes(SceneGraph& graph, std::span<const Node> nodes) {
  const int root = graph.root_indices.back();
  for (const int index : sort_nodes_topologically(nodes)) {
    graph.topological_order.push_back(root + 1 + index);
  }
  for (Node node : nodes) {
    node.parent_index = root + 1 + node.parent_index.value_or(-1);
    graph.nodes.push_back(node);
    graph.root_indices.push_back(root);
  }
}

int add_child_node(SceneGraph& graph, const Node& node) {
  const auto index = static_cast<int>(graph.nodes.size());
  graph.nodes.push_back(node);
  graph.root_indices.push_back(graph.root_indices.back());
  graph.topological_order.push_back(index);
  return index;
}

int add_material(SceneGraph& graph, Material material) {
  graph.materials.push_back(std::move(material));
  return static_cast<int>(graph.materials.size()) - 1;
}

void instantiate_model(SceneGraph& graph, const SceneGraph& model) {
  const int root = graph.root_indices.back();
  append_channels(graph.node_channels, model.node_channels, root);
  append_channels(graph.morph_weight_channels, model.morph_weight_channels, graph.objects.size());
  append_channels(graph.material_channels, model.material_channels, graph.materials.size());
  append_channels(graph.light_channels, model.light_channels, graph.lights.size());
  append_channels(graph.camera_channels, model.camera_channels, graph.cameras.size());
  for (size_t index = 1; index < model.nodes.size(); ++index) {
    Node& node = graph.nodes.emplace_back(model.nodes[index]);
    node.parent_index = root + node.parent_index.value_or(0);
    graph.root_indices.push_back(root);
    graph.topological_order.push_back(root + model.topological_order[index]);
  }
  for (SceneObject object : model.objects) {
    object.node_index += root;
    for (int& index : object.material_indices) index += static_cast<int>(graph.materials.size());
    graph.objects.push_back(std::move(object));
  }
  graph.materials.append_range(model.materials);
  for (const Light& light : model.lights) graph.lights.emplace_back(light).node_index += root;
  for (const Camera& camera : model.cameras) graph.cameras.emplace_back(camera).node_index += root;
}

bool is_node_animated(const SceneGraph& graph, int node_index) {
  for (std::optional index = node_index; index; index = graph.nodes[*index].parent_index) {
    if (graph.node_channels.contains(*index)) return true;
  }
  return false;
}

std::vector<bool> find_visible_nodes(const SceneGraph& graph, int frame) {
  std::vector<bool> is_visible(graph.nodes.size());
  for (size_t index = 0; index < graph.nodes.size(); ++index) {
    is_visible[index] = graph.nodes[index].visibility != 0;
  }
  for (const auto& [index, channel] : graph.node_channels) {
    if (channel.get_property != get_node_visibility) continue;
    float visibility = 1;
    evaluate_sampler(channel.sampler, frame, &visibility);
    is_visible[index] = visibility != 0;
  }
  for (const int index : graph.topological_order) {
    if (!is_visible[graph.nodes[index].parent_index.value_or(index)]) is_visible[index] = false;
  }
  return is_visible;
}

Transform evaluate_local_transform(const SceneGraph& graph, int node_index, int frame) {
  return compute_local_transform(
      apply_channels(graph.node_channels, node_index, graph.nodes[node_index], frame));
}

std::vector<mat4> evaluate_node_matrices(const SceneGraph& graph, int frame, vec3 origin) {
  if (origin == vec3(0)) return compose_node_matrices<mat4>(graph, frame);
  std::vector<mat4> matrices;
  matrices.reserve(graph.nodes.size());
  glm::dvec4 root_space_origin(0);
  for (glm::dmat4 matrix : compose_node_matrices<glm::dmat4>(graph, frame)) {
    const size_t index = matrices.size();
    if (graph.nodes[index].parent_index) {
      matrix[3] -= root_space_origin;
    } else {
      matrix[3] -= glm::dvec4(origin, 0);
      const bool has_descendants =
          index + 1 < graph.nodes.size() && graph.nodes[index + 1].parent_index;
      const glm::dmat3 basis(matrix);
      root_space_origin = has_descendants && determinant(basis) != 0
                              ? glm::dvec4(inverse(basis) * -dvec3(matrix[3]), 0)
                              : glm::dvec4(0);
      matrix[3] += matrix * root_space_origin;
    }
    matrices.emplace_back(matrix);
  }
  return matrices;
}

mat4 compute_node_to_world(const SceneGraph& graph, std::span<const mat4> node_matrices,
                           int node_index) {
  const int root = graph.root_indices[node_index];
  return root == node_index ? node_matrices[root] : node_matrices[root] * node_matrices[node_index];
}

}  // namespace animate
