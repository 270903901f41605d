#include "core/animation/node.hpp"

#include "core/base/error.hpp"

namespace animate {

float* get_node_visibility(Node& node) {
  return &node.visibility;
}

Transform compute_local_transform(const Node& node) {
  if (node.rest_transform && !node.euler_order) return {*node.rest_transform, node.rest_scale};
  mat4 rigid = node.euler_order ? make_euler_rotation(node.euler_angles, *node.euler_order)
                                : mat4_cast(node.rotation);
  rigid[3] += vec4(node.translation, 0);
  return {node.rest_transform ? rigid * *node.rest_transform : rigid, node.rest_scale * node.scale};
}

std::vector<int> sort_nodes_topologically(std::span<const Node> nodes) {
  std::vector<bool> is_visited(nodes.size());
  std::vector<int> order;
  std::vector<int> ancestor_chain;
  for (int first = 0; first < std::ssize(nodes); ++first) {
    ancestor_chain.clear();
    for (std::optional index = first; index && !is_visited[*index];
         index = nodes[*index].parent_index) {
      if (ancestor_chain.size() == nodes.size()) {
        throw UnlocatedInputError(
            std::format("index {} is its own ancestor: there is a cycle", *index));
      }
      ancestor_chain.push_back(*index);
    }
    for (const int index : ancestor_chain) is_visited[index] = true;
    order.insert(order.end(), ancestor_chain.rbegin(), ancestor_chain.rend());
  }
  return order;
}

std::vector<mat4> compute_model_matrices(std::span<const Node> nodes) {
  std::vector<mat4> matrices(nodes.size());
  for (const int index : sort_nodes_topologically(nodes)) {
    const Node& node = nodes[index];
    const mat4 local = compute_local_transform(node).to_matrix();
    matrices[index] = node.parent_index ? matrices[*node.parent_index] * local : local;
  }
  return matrices;
}

}  // namespace animate
