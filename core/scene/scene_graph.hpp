#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/animation/channel.hpp"
#include "core/animation/morph_targets.hpp"
#include "core/animation/node.hpp"
#include "core/animation/skin.hpp"
#include "core/geometry/subdivision.hpp"
#include "core/physics/collision/collider.hpp"
#include "core/physics/mass_spring/mass_spring_system.hpp"
#include "core/scene/camera.hpp"
#include "core/scene/light.hpp"
#include "core/scene/material.hpp"

namespace animate {

// The joints are either nodes, or matrices that are given for each frame.
struct SkinBinding {
  Skin skin;
  std::vector<int> joint_node_offsets;      // from the index of the object's node
  std::vector<mat4> inverse_bind_matrices;  // one per offset
  std::vector<std::vector<mat4>> baked_joint_matrices;

  size_t get_joint_count() const {
    return baked_joint_matrices.empty() ? joint_node_offsets.size()
                                        : baked_joint_matrices[0].size();
  }
};

// One mesh under one node. Large members are shared, so that scenes are cheap to copy.
struct SceneObject {
  std::string display_name;
  std::string part_name;  // of a glTF model's object: its node's name, or else its mesh's
  // In the scene file's "meshes", where a model's objects share one entry. Absent for a surface.
  std::optional<int> source_mesh_index;
  int node_index = 0;
  int visibility_node_offset = 0;  // from `node_index` to the node whose visibility applies
  std::shared_ptr<const Mesh> mesh;
  std::vector<int> material_indices;  // indexed by the mesh's per-face material indices
  std::shared_ptr<const SkinBinding> skin_binding;  // its node is then a root
  std::shared_ptr<const std::vector<MorphTarget>> morph_targets;
  std::vector<float> morph_weights;
  std::shared_ptr<const MassSpringSystem> body;
  SubdivisionSettings subdivision;  // applied after deformation
  std::optional<ColliderShape> collider;
  float particle_radius = 0;  // if positive, particles are always drawn as spheres

  bool is_deformable() const { return skin_binding || morph_targets || body; }
};

// Flat arrays whose elements refer to each other by index. A root node, which has no parent, is
// directly followed by all its descendants.
struct SceneGraph {
  std::vector<Node> nodes;
  std::vector<int> root_indices;       // for each node
  std::vector<int> topological_order;  // node indices, parents first
  std::vector<SceneObject> objects;
  std::vector<Material> materials;
  std::vector<Light> lights;
  std::vector<Camera> cameras;

  Channels<Node> node_channels;
  Channels<std::vector<float>> morph_weight_channels;  // keyed by object
  Channels<Material> material_channels;
  Channels<Light> light_channels;
  Channels<Camera> camera_channels;

  // The world position of the origin of render space, in which the renderer gets all geometry,
  // cameras and lights. prepare_scene moves it to content that is far from the world's origin.
  vec3 world_origin{0};
};

// Returns the new node's index.
int add_root_node(SceneGraph& graph, const Node& node);

// Appends a hierarchy under the last root node. Its parent indices refer to `nodes` itself, and
// node i gets the index root + 1 + i. Throws UnlocatedInputError if they form a cycle.
void add_descendant_nodes(SceneGraph& graph, std::span<const Node> nodes);

// Appends a node whose parent is in the last hierarchy, and returns its index.
int add_child_node(SceneGraph& graph, const Node& node);

int add_material(SceneGraph& graph, Material material);

// Appends `model`, which has one root node, with the last root node of `graph` in place of that.
void instantiate_model(SceneGraph& graph, const SceneGraph& model);

// Whether a channel targets the node or one of its ancestors.
bool is_node_animated(const SceneGraph& graph, int node_index);

// For each node, whether it and all its ancestors are visible.
std::vector<bool> find_visible_nodes(const SceneGraph& graph, int frame);

Transform evaluate_local_transform(const SceneGraph& graph, int node_index, int frame);

// For a root, its matrix to world space; for any other node, its matrix to the root's space.
// Skinning works in that space, which keeps its precision wherever the root is. A nonzero `origin`
// is subtracted from world space in double precision; the space of a root with descendants is then
// translated to it too.
std::vector<mat4> evaluate_node_matrices(const SceneGraph& graph, int frame, vec3 origin = vec3(0));

// `node_matrices` is the result of evaluate_node_matrices().
mat4 compute_node_to_world(const SceneGraph& graph, std::span<const mat4> node_matrices,
                           int node_index);

}  // namespace animate
