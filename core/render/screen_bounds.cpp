#include "core/render/screen_bounds.hpp"

#include "core/render/projection.hpp"

namespace animate {
namespace {

// Covers the filter's radius and a receiver's offset along its normal, on a texel's diagonal.
constexpr float shadow_margin_in_texels = 5;

Rect project_world_points(std::span<const vec3> points, const FramePlan& plan) {
  return compute_projected_bounds(points, mat4(1), plan.uniforms.world_to_clip,
                                  plan.view.image_size);
}

// Appends points whose convex hull contains the shadow of `box` above `floor_height`. Returns false
// if the shadow is not bounded.
bool append_shadow_volume(const Aabb& box, vec4 light, float texel_size, float floor_height,
                          std::vector<vec3>& points) {
  // A perspective map's texels grow with the distance, which the margin itself increases.
  const auto extrude_corners = [&](float margin, float& max_distance) {
    const Aabb padded{box.min - margin, box.max + margin};
    for (int index = 0; index < 8; ++index) {
      const vec3 corner = padded.get_corner(index);
      const vec3 to_light = vec3(light) - corner * light.w;
      if (!(to_light.y > 0)) return false;
      const vec3 end = corner - to_light * ((corner.y - floor_height + margin) / to_light.y);
      points.append_range(std::array{corner, end});
      max_distance = std::max(max_distance, distance(vec3(light), end));
    }
    return true;
  };
  const float margin = shadow_margin_in_texels * texel_size;
  float max_distance = 0;
  if (light.w == 0) return extrude_corners(margin, max_distance);
  if (!extrude_corners(0, max_distance)) return false;
  const float assumed_distance = 1.5F * max_distance;
  return extrude_corners(margin * assumed_distance, max_distance) &&
         max_distance <= assumed_distance;
}

}  // namespace

Rect compute_screen_bounds(const DrawBatch& batch, const FramePlan& plan) {
  if (batch.skin_binding) return {ivec2(0), plan.view.image_size};
  if (batch.instances.size() == 1) {
    return compute_projected_bounds(batch.positions, batch.instances[0].get_object_to_world(),
                                    plan.uniforms.world_to_clip, plan.view.image_size);
  }
  const Aabb world_bounds = compute_world_bounds(batch);
  std::array<vec3, 8> corners{};
  for (int corner = 0; corner < 8; ++corner) corners[corner] = world_bounds.get_corner(corner);
  return project_world_points(corners, plan);
}

Rect compute_shadow_screen_bounds(const FramePlan& plan) {
  const ShadowMaps& maps = plan.shadow_maps;
  std::vector<vec3> points;
  for (const auto& [batch, box] : maps.casters) {
    if (batch->is_static && plan.static_shadow_id != 0) continue;
    for (const auto& [light, shadow] : std::views::zip(plan.lights, maps.uniforms)) {
      if (!append_shadow_volume(box, light.position_or_direction, shadow.texel_size,
                                maps.min_receiver_height, points)) {
        return {ivec2(0), plan.view.image_size};
      }
    }
  }
  return project_world_points(points, plan);
}

}  // namespace animate
