#pragma once

#include <functional>
#include <unordered_map>

#include "core/evaluation/evaluate_scene.hpp"

namespace animate {

// The local bounds of each mesh of a scene, before deformation.
using MeshBounds = std::unordered_map<const Mesh*, Aabb>;
MeshBounds compute_mesh_bounds(const Scene& scene);

// Whether the object's vertices are drawn as spheres.
bool has_particle_spheres(const Scene& scene, const SceneObject& object);

// A skeleton without a mesh is drawn as its joints.
inline bool is_bare_skeleton(const SceneObject& object) {
  return object.skin_binding && object.mesh->positions.empty();
}

bool has_drawn_geometry(const Scene& scene, const SceneObject& object);

// Conservative bounds of an object's vertices or joints, in the space of `frame`; empty if nothing
// of it is drawn. Constant time for a rigid object.
Aabb compute_object_bounds(const EvaluatedScene& frame, size_t object_index,
                           const MeshBounds& mesh_bounds);

struct Primitive {
  std::span<const vec3> vertices;  // a point, a line or a triangle, in the space of the frame
  int material_slot = 0;           // in SceneObject::material_indices
  bool is_sphere = false;          // the point is the center of a particle or a joint
};

// Returns whether `predicate` holds for a primitive of the object, and stops at the first one.
bool has_matching_primitive(const EvaluatedScene& frame, size_t object_index,
                            std::function_ref<bool(const Primitive&)> predicate);

}  // namespace animate
