#include "core/render/draw_list.hpp"

namespace animate {

Aabb compute_world_bounds(const DrawBatch& batch) {
  std::vector<vec3> skinned;
  if (batch.skin_binding) {
    skinned.assign_range(batch.positions);
    skin_vertices(batch.skin_binding->skin, batch.joint_palette, skinned, {}, /*in_place=*/true);
  }
  const Aabb local_bounds = compute_bounds(batch.skin_binding ? skinned : batch.positions);
  if (local_bounds.empty()) return {};
  Aabb bounds;
  for (const Instance& instance : batch.instances) {
    const glm::mat3x4& rows = instance.object_to_world_rows;
    const vec3 center = vec4(local_bounds.center(), 1) * rows;
    const vec3 half_extents =
        vec4(local_bounds.size() / 2.F, 0) * glm::mat3x4(abs(rows[0]), abs(rows[1]), abs(rows[2]));
    bounds.expand({center - half_extents, center + half_extents});
  }
  return bounds;
}

}  // namespace animate
