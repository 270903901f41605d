#pragma once

#include <optional>
#include <string>

#include "core/base/math.hpp"

namespace animate {

struct LookAt {
  vec3 eye{0, 0, 1};
  vec3 target{0};
  vec3 up{0, 1, 0};
};

// Faces along its node's -z.
struct Camera {
  std::string name;
  int node_index = 0;
  std::optional<LookAt> look_at;  // replaces the node's rest transform
  // To the pivot of an orbit. If absent, the distance to the center of the scene is used.
  std::optional<float> target_distance;
  std::optional<double> aspect_ratio;  // width / height; a narrower image widens the view
  float frustum_height = 1;            // at distance 1
  float near_plane = 1;
  float far_plane = 10'000;
  // The file leaves the plane open, so it moves when it would clip geometry.
  bool is_near_plane_adjustable = false;
  bool is_far_plane_adjustable = false;
  bool is_orthographic = false;
  bool has_scaled_node = false;  // its basis then has to be orthonormalized
};

struct Orbit {
  double yaw = 0;    // degrees about +y, from +z
  double pitch = 0;  // degrees above the horizon
  std::optional<float> radius;
};

// Applied to whichever camera is active.
struct CameraOverrides {
  std::optional<bool> is_orthographic;
  bool is_turntable = false;
  std::optional<Orbit> orbit;
};

}  // namespace animate
