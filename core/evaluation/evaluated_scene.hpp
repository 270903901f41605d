#pragma once

#include "core/scene/scene.hpp"

namespace animate {

// One object at one frame.
struct EvaluatedObject {
  std::shared_ptr<const Mesh> mesh;
  mat4 object_to_world{1};  // to world space minus `world_origin`
  vec3 world_origin{0};
  bool has_flipped_winding = false;
  bool is_visible = true;  // a hidden object is evaluated and dumped, but not drawn
  bool is_static = false;  // equal at every frame
  // These replace the mesh's attributes, unless empty.
  std::vector<vec3> positions;
  std::vector<vec3> normals;
  std::vector<vec4> tangents;
  std::vector<SkinningMatrices> joint_palette;  // empty unless the vertex shader is to skin
  std::vector<vec3> particle_positions;         // in world space, non-colliding ones included

  std::span<const vec3> get_local_positions() const {
    return positions.empty() ? mesh->positions : positions;
  }
  std::span<const vec3> get_local_normals() const {
    return normals.empty() ? mesh->normals : normals;
  }
  std::span<const vec4> get_local_tangents() const {
    return tangents.empty() ? mesh->tangents : tangents;
  }
};

// A scene at one frame. The scene must outlive it.
struct EvaluatedScene {
  const Scene* scene = nullptr;
  int frame = 0;
  std::vector<mat4> node_matrices;       // see evaluate_node_matrices()
  std::vector<EvaluatedObject> objects;  // one per scene object
  std::map<int, Material> animated_materials;

  const Material& get_material(int index) const {
    const auto found = animated_materials.find(index);
    return found == animated_materials.end() ? scene->materials[index] : found->second;
  }
};

}  // namespace animate
