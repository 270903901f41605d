#pragma once

#include "core/base/math.hpp"

namespace animate {

enum class LightType : uint8_t { point, directional, spot };

// Directional and spot lights emit along their node's -z.
struct Light {
  LightType type = LightType::point;
  int node_index = 0;
  bool is_camera_relative = false;
  bool is_photometric = false;  // in candela or lux
  bool casts_shadow = true;
  vec3 intensity{1};
  vec3 color{1};    // multiplies the intensity
  float range = 0;  // 0 is unlimited
  float cos_inner_angle = 1;
  float cos_outer_angle = 0.7F;
};

}  // namespace animate
