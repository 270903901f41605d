#include "core/evaluation/drawn_geometry.hpp"

#include <algorithm>

namespace animate {
namespace {

Aabb transform_bounds(const mat4& matrix, const Aabb& bounds) {
  if (bounds.empty()) return bounds;
  const vec3 center = transform_point(matrix, bounds.center());
  const vec3 half_size = mat3(abs(vec3(matrix[0])), abs(vec3(matrix[1])), abs(vec3(matrix[2]))) *
                         (bounds.size() / 2.F);
  return {center - half_size, center + half_size};
}

std::vector<vec3> compute_joint_positions(const EvaluatedScene& frame, const SceneObject& object) {
  std::vector<vec3> positions;
  for (const int offset : object.skin_binding->joint_node_offsets) {
    positions.emplace_back(
        compute_node_to_world(*frame.scene, frame.node_matrices, object.node_index + offset)[3]);
  }
  return positions;
}

}  // namespace

MeshBounds compute_mesh_bounds(const Scene& scene) {
  MeshBounds mesh_bounds;
  for (const SceneObject& object : scene.objects) {
    const auto [entry, is_new] = mesh_bounds.try_emplace(object.mesh.get());
    if (is_new) entry->second = compute_bounds(object.mesh->positions);
  }
  return mesh_bounds;
}

bool has_particle_spheres(const Scene& scene, const SceneObject& object) {
  return object.particle_radius > 0 || (scene.render_settings.debug_draw.particles &&
                                        (object.body || !object.mesh->points.empty()));
}

bool has_drawn_geometry(const Scene& scene, const SceneObject& object) {
  const Mesh& mesh = *object.mesh;
  return mesh.has_faces() || !mesh.lines.empty() || !mesh.points.empty() ||
         !mesh.bezier_segments.empty() || is_bare_skeleton(object) ||
         (!mesh.positions.empty() && has_particle_spheres(scene, object));
}

Aabb compute_object_bounds(const EvaluatedScene& frame, size_t object_index,
                           const MeshBounds& mesh_bounds) {
  const SceneObject& object = frame.scene->objects[object_index];
  const EvaluatedObject& evaluated = frame.objects[object_index];
  if (!evaluated.is_visible || !has_drawn_geometry(*frame.scene, object)) return {};
  if (is_bare_skeleton(object)) return compute_bounds(compute_joint_positions(frame, object));
  const auto cached = mesh_bounds.find(evaluated.mesh.get());
  const Aabb local = evaluated.positions.empty() && cached != mesh_bounds.end()
                         ? cached->second
                         : compute_bounds(evaluated.get_local_positions());
  // A skinned vertex is a convex combination of its images under the joint matrices.
  Aabb skinned = evaluated.joint_palette.empty() ? local : Aabb();
  for (const SkinningMatrices& joint : evaluated.joint_palette) {
    skinned.expand(transform_bounds(joint.position_matrix, local));
  }
  return transform_bounds(evaluated.object_to_world, skinned);
}

bool has_matching_primitive(const EvaluatedScene& frame, size_t object_index,
                            std::function_ref<bool(const Primitive&)> predicate) {
  const SceneObject& object = frame.scene->objects[object_index];
  const EvaluatedObject& evaluated = frame.objects[object_index];
  const Mesh& mesh = *evaluated.mesh;
  const std::vector<vec3> positions =
      is_bare_skeleton(object) ? compute_joint_positions(frame, object)
                               : compute_render_vertices(object, evaluated, false).positions;
  const auto test_sphere = [&](const vec3& center) {
    return predicate({.vertices = std::span(&center, 1), .is_sphere = true});
  };
  if ((is_bare_skeleton(object) || has_particle_spheres(*frame.scene, object)) &&
      std::ranges::any_of(positions, test_sphere)) {
    return true;
  }
  const auto test_triangle = [&](ivec3 triangle, std::span<const int> slots, size_t face) {
    const std::array vertices{positions[triangle.x], positions[triangle.y], positions[triangle.z]};
    return predicate({vertices, slots.empty() ? 0 : slots[face]});
  };
  for (size_t face = 0; face < mesh.triangles.size(); ++face) {
    if (test_triangle(mesh.triangles[face], mesh.triangle_material_indices, face)) return true;
  }
  const int first = frame.scene->render_settings.diagonal == QuadDiagonal::b_to_d ? 1 : 0;
  for (size_t face = 0; face < mesh.quads.size(); ++face) {
    const ivec4 quad = mesh.quads[face];
    for (const int corner : {first, first + 2}) {
      const ivec3 triangle(quad[corner], quad[(corner + 1) % 4], quad[(corner + 2) % 4]);
      if (test_triangle(triangle, mesh.quad_material_indices, face)) return true;
    }
  }
  const auto test_line = [&](ivec2 line) {
    return predicate({std::array{positions[line.x], positions[line.y]}});
  };
  const auto test_point = [&](int vertex) { return predicate({std::span(&positions[vertex], 1)}); };
  return std::ranges::any_of(mesh.lines, test_line) || std::ranges::any_of(mesh.points, test_point);
}

}  // namespace animate
