#pragma once

#include <algorithm>

#include "core/evaluation/evaluate_camera.hpp"
#include "core/evaluation/evaluate_lights.hpp"

namespace animate {

struct Instance {
  glm::mat3x4 object_to_world_rows{1};
  vec4 color{1};  // multiplies the base color

  Instance() = default;
  Instance(const mat4& object_to_world, vec4 instance_color)
      : object_to_world_rows(transpose(object_to_world)), color(instance_color) {}
  mat4 get_object_to_world() const { return transpose(mat4(object_to_world_rows)); }
};

// Instances of one mesh. Spans and materials point into an EvaluatedScene or its Scene.
struct DrawBatch {
  std::shared_ptr<const Mesh> mesh;
  std::span<const vec3> positions;  // the mesh's, or the deformed ones of this frame
  std::span<const vec3> normals;
  std::span<const vec4> tangents;
  std::shared_ptr<const SkinBinding> skin_binding;  // set when the vertex shader is to skin
  std::span<const SkinningMatrices> joint_palette;
  std::vector<const Material*> materials;
  std::optional<vec4> base_color;  // replaces the materials'
  std::vector<Instance> instances;
  std::vector<int> object_indices;  // of each instance in Scene::objects; empty for annotations
  bool has_flipped_winding = false;
  bool is_wireframe = false;
  bool is_two_sided = false;  // replaces the materials' back_face_mode with flip_normal
  bool is_static = false;     // equal at every frame
  bool casts_shadow = true;
  bool is_overlay = false;  // never occluded by the scene

  bool has_alpha_blending() const {
    return std::ranges::any_of(materials, [](const Material* material) {
      return material->params.alpha_mode == AlphaMode::blend;
    });
  }
};

// Wireframes are unlit, as edges that face away from the lights would vanish.
inline bool is_unlit(const DrawBatch& batch, const MaterialParams& params) {
  return params.unlit || (batch.is_wireframe && batch.mesh->has_faces());
}

inline BackFaceMode get_back_face_mode(const DrawBatch& batch, const MaterialParams& params) {
  return batch.is_two_sided ? BackFaceMode::flip_normal : params.back_face_mode;
}

// Of all instances.
Aabb compute_world_bounds(const DrawBatch& batch);

// What one image shows.
struct DrawList {
  const PreparedScene* scene = nullptr;
  CameraView view;
  std::vector<LightData> lights;
  std::vector<DrawBatch> batches;
  std::optional<DrawBatch> ground;
  std::optional<DrawBatch> background;  // for a visible environment
};

}  // namespace animate
