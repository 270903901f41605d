#pragma once

#include "core/scene/scene.hpp"

namespace animate {

// A light in world space.
struct LightData {
  vec4 position_or_direction{0};  // with w = 0, the direction to the light
  vec4 intensity{0};              // w is 1 / range, or 0
  // The spot attenuation is dot(xyz, direction to the light) + w, clamped and squared.
  vec4 spot_scale_offset{0, 0, 0, 1};
  bool casts_shadow = true;
};

// Lights that differ only in intensity are merged. `node_matrices` is evaluate_node_matrices() for
// the same frame.
std::vector<LightData> evaluate_lights(const Scene& scene, std::span<const mat4> node_matrices,
                                       const mat4& camera_to_world, int frame);

// Relative to the camera, for lights that follow it.
bool has_static_lights(const Scene& scene);

// At normal incidence, without the range and the spot attenuation.
vec3 compute_irradiance(const LightData& light, vec3 point);

}  // namespace animate
