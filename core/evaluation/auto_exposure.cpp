#include "core/evaluation/auto_exposure.hpp"

#include <algorithm>

#include "core/evaluation/evaluate_lights.hpp"

namespace animate {
namespace {

// The product of the range and spot factors of KHR_lights_punctual.
float compute_attenuation(const LightData& light, vec3 point) {
  const vec3 to_light = vec3(light.position_or_direction) - point;
  const float relative_distance = length(to_light) * light.intensity.w;
  const float squared_distance = relative_distance * relative_distance;
  const float spot =
      std::clamp(dot(light.spot_scale_offset, vec4(normalize_or_zero(to_light), 1)), 0.F, 1.F);
  return std::max(0.F, 1 - squared_distance * squared_distance) * spot * spot;
}

// Estimates the maximum over `bounds`, as a light may reach only a small part of them.
float compute_max_attenuation(const LightData& light, const Aabb& bounds) {
  if (light.position_or_direction.w == 0 || bounds.empty()) return 1;
  const vec3 position = light.position_or_direction;
  const vec3 axis = -normalize_or_zero(vec3(light.spot_scale_offset));
  float attenuation = compute_attenuation(light, clamp(position, bounds.min, bounds.max));
  // Alternating projections converge to the point of the box that is nearest to the spot's axis.
  constexpr int iteration_count = 32;
  for (int corner = 0; corner < 8; ++corner) {
    vec3 point = bounds.get_corner(corner);
    for (int iteration = 0; iteration < iteration_count; ++iteration) {
      attenuation = std::max(attenuation, compute_attenuation(light, point));
      const vec3 on_axis = position + axis * std::max(0.F, dot(point - position, axis));
      point = clamp(on_axis, bounds.min, bounds.max);
    }
  }
  return attenuation;
}

}  // namespace

void scale_photometric_lights(const Aabb& bounds, Scene& scene) {
  // A white Lambertian surface that faces a light displays its intensity, not intensity / pi.
  for (Light& light : scene.lights) light.intensity /= static_cast<float>(pi);
  if (scene.has_environment_file()) return;
  float irradiance = 0;
  for (const LightData& light :
       evaluate_lights(scene, evaluate_node_matrices(scene, 0, scene.world_origin), mat4(1), 0)) {
    irradiance += std::min(max_component(compute_irradiance(light, bounds.center())),
                           max_component(compute_irradiance(light, bounds.max))) *
                  compute_max_attenuation(light, bounds);
  }
  constexpr float max_irradiance = 1.5F;
  if (!(irradiance > max_irradiance)) return;
  for (Light& light : scene.lights) light.intensity *= max_irradiance / irradiance;
}

}  // namespace animate
