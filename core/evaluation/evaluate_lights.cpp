#include "core/evaluation/evaluate_lights.hpp"

#include <algorithm>

namespace animate {
namespace {

LightData make_light_data(const Light& light, const mat4& light_to_world) {
  const vec3 backward = normalize_or_zero(vec3(light_to_world[2]));
  const bool is_directional = light.type == LightType::directional;
  LightData data{is_directional ? vec4(backward, 0) : light_to_world[3],
                 vec4(light.intensity * light.color,
                      light.range > 0 && !is_directional ? 1 / light.range : 0)};
  if (light.type == LightType::spot) {
    const float spot_scale = 1 / std::max(0.001F, light.cos_inner_angle - light.cos_outer_angle);
    data.spot_scale_offset = vec4(backward, -light.cos_outer_angle) * spot_scale;
  }
  data.casts_shadow = light.casts_shadow;
  return data;
}

}  // namespace

std::vector<LightData> evaluate_lights(const Scene& scene, std::span<const mat4> node_matrices,
                                       const mat4& camera_to_world, int frame) {
  std::vector<LightData> lights;
  const std::vector<bool> is_visible = find_visible_nodes(scene, frame);
  for (int index = 0; index < std::ssize(scene.lights); ++index) {
    if (!is_visible[scene.lights[index].node_index]) continue;
    const Light light = apply_channels(scene.light_channels, index, scene.lights[index], frame);
    const mat4 matrix = compute_node_to_world(scene, node_matrices, light.node_index);
    const LightData data =
        make_light_data(light, light.is_camera_relative ? camera_to_world * matrix : matrix);
    const auto duplicate = std::ranges::find_if(lights, [&](const LightData& other) {
      return other.position_or_direction == data.position_or_direction &&
             other.spot_scale_offset == data.spot_scale_offset &&
             other.intensity.w == data.intensity.w && other.casts_shadow == data.casts_shadow;
    });
    if (duplicate == lights.end()) {
      lights.push_back(data);
    } else {
      duplicate->intensity += vec4(vec3(data.intensity), 0);
    }
  }
  return lights;
}

bool has_static_lights(const Scene& scene) {
  return scene.light_channels.empty() &&
         std::ranges::none_of(scene.lights, [&](const Light& light) {
           return is_node_animated(scene, light.node_index);
         });
}

vec3 compute_irradiance(const LightData& light, vec3 point) {
  const vec3 to_light = vec3(light.position_or_direction) - point * light.position_or_direction.w;
  return vec3(light.intensity) / dot(to_light, to_light);
}

}  // namespace animate
