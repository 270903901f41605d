#include "core/evaluation/framing.hpp"

#include <algorithm>

#include "core/evaluation/evaluate_camera.hpp"

namespace animate {
namespace {

constexpr float default_frustum_height = 0.6F;
constexpr float framing_margin = 1.12F;
constexpr int turntable_angle_count = 24;

// Planar scenes face the camera; others get a three-quarter view.
Orbit choose_default_orbit(vec3 size) {
  const float max_thickness = 0.12F * max_component(size);
  if (size.z <= max_thickness && size.x > size.z && size.y > size.z) return {0, 0};
  if (size.y <= max_thickness && size.z > max_thickness && size.x > max_thickness) return {20, 45};
  return {size.z > 1.5F * size.x && size.z > size.y ? 55.0 : 25.0, 15};
}

}  // namespace

int add_fitted_camera(std::span<const vec3> points, Scene& scene) {
  const CameraOverrides& overrides = scene.camera_overrides;
  const bool is_orthographic = overrides.is_orthographic.value_or(false);
  const Aabb bounds = compute_bounds(points);
  Orbit orbit = overrides.orbit.value_or(choose_default_orbit(bounds.size()));
  if (scene.ground && !overrides.orbit) orbit.pitch = std::max(orbit.pitch, 18.0);
  const vec2 tan_half_fov = vec2(scene.image_size) / static_cast<float>(scene.image_size.y) *
                            (default_frustum_height / 2 / framing_margin);
  mat4 camera_to_world = make_orbit_rotation(orbit);
  // A turntable must pivot on the world-space center; a fixed camera can center its own view.
  Aabb view_bounds;
  for (const vec3 point : points) view_bounds.expand(point * mat3(camera_to_world));
  const vec3 target =
      overrides.is_turntable ? bounds.center() : mat3(camera_to_world) * view_bounds.center();

  float radius = 0;
  float min_distance = 0;
  for (int step = 0; step < (overrides.is_turntable ? turntable_angle_count : 1); ++step) {
    const mat3 basis(
        make_orbit_rotation({orbit.yaw + 360.0 / turntable_angle_count * step, orbit.pitch}));
    for (const vec3 point : points) {
      const vec3 local = (point - target) * basis;
      const vec2 depth = abs(vec2(local)) / tan_half_fov;
      min_distance =
          std::max(min_distance, std::max(depth.x, depth.y) + (is_orthographic ? 0 : local.z));
      radius = std::max(radius, length(local));
    }
  }
  if (radius == 0) radius = 1;
  const float target_distance = std::max(min_distance, 1.2F * radius);
  camera_to_world[3] = vec4(target, 1) + camera_to_world[2] * target_distance;
  const float eye_distance = orbit.radius.value_or(target_distance);
  // Two nodes, because the sum of their translations may not be representable in float32.
  const int root = add_root_node(scene, {.translation = scene.world_origin});
  add_descendant_nodes(scene, std::array{Node{.rest_transform = camera_to_world}});
  scene.cameras.push_back({.node_index = root + 1,
                           .target_distance = target_distance,
                           .frustum_height = default_frustum_height,
                           .near_plane = 0.05F * eye_distance,
                           .far_plane = eye_distance + 20 * radius,
                           .is_near_plane_adjustable = true,
                           .is_far_plane_adjustable = true});
  return static_cast<int>(scene.cameras.size()) - 1;
}

}  // namespace animate
