#include "core/evaluation/world_origin.hpp"

#include <algorithm>

#include "core/evaluation/simulation_cache.hpp"

namespace animate {

vec3 choose_world_origin(const Scene& scene, const MeshBounds& mesh_bounds) {
  // Particles are simulated in float32 world space, so they have no precision to preserve.
  if (has_simulation(scene)) return vec3(0);
  const EvaluatedScene frame = evaluate_scene(scene, {}, EvaluationMode::positions_only);
  const std::optional<vec3> eye = scene.requested_camera_index.transform([&](int index) {
    return vec3(
        compute_node_to_world(scene, frame.node_matrices, scene.cameras[index].node_index)[3]);
  });
  Aabb scene_bounds;
  float nearest_extent = std::numeric_limits<float>::infinity();
  for (size_t index = 0; index < scene.objects.size(); ++index) {
    const Aabb bounds = compute_object_bounds(frame, index, mesh_bounds);
    if (bounds.empty()) continue;
    scene_bounds.expand(bounds);
    if (!eye) continue;
    nearest_extent =
        std::min(nearest_extent, distance(*eye, bounds.center()) + length(bounds.size()));
  }
  const vec3 anchor = eye.value_or(scene_bounds.center());
  const float extent = eye ? nearest_extent : length(scene_bounds.size());
  // At this ratio, rounding moves a vertex by about 1/64 pixel in an image of 1024 pixels.
  constexpr float max_distance_ratio = 256;
  const float origin_distance = length(anchor);
  return std::isfinite(origin_distance) && origin_distance > max_distance_ratio * extent ? anchor
                                                                                         : vec3(0);
}

}  // namespace animate
