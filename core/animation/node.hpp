#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/animation/transform.hpp"

namespace animate {

// One node of a transform hierarchy. Its local transform is
// translate * rotate * rest_transform * scale(rest_scale * scale).
struct Node {
  std::optional<int> parent_index;
  vec3 translation{0};
  quat rotation{1, 0, 0, 0};
  vec3 scale{1};
  vec3 euler_angles{0};  // radians; they replace `rotation` when `euler_order` is set
  std::optional<RotationOrder> euler_order;
  // Without `euler_order`, this replaces the translation, rotation and scale, as glTF's `matrix`.
  std::optional<mat4> rest_transform;
  vec3 rest_scale{1};
  bool is_skin_joint = false;
  vec3 translation_residual{0};  // the file's translation minus its rounding to float32
  float visibility = 1;          // 0 hides the meshes and lights of the node and of its descendants
};

// The property of a channel that animates `visibility`.
float* get_node_visibility(Node& node);

Transform compute_local_transform(const Node& node);

// Node indices, parents first. Parent indices must be in range. Throws UnlocatedInputError if they
// form a cycle.
std::vector<int> sort_nodes_topologically(std::span<const Node> nodes);

// For each node, the product of its ancestors' local matrices and its own.
std::vector<mat4> compute_model_matrices(std::span<const Node> nodes);

}  // namespace animate
