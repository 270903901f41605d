#pragma once

#include "core/evaluation/prepare_scene.hpp"

namespace animate {

struct CameraView {
  mat4 camera_to_world{1};
  mat4 world_to_clip{1};
  vec4 eye_position{0};  // with w = 0, the direction to an orthographic camera
  float frustum_height_at_target = 1;
  mat4 projection{1};  // from view space to clip space
  float near_plane = 1;
  float far_plane = 2;
};

// In render space, with the clip planes fitted to `frame`, which has EvaluationMode::render.
CameraView evaluate_camera(const PreparedScene& scene, const EvaluatedScene& frame);

// With the camera's own clip planes. `node_matrices` is evaluate_node_matrices() for the same
// frame, relative to the scene's world_origin.
CameraView evaluate_camera(const PreparedScene& scene, std::span<const mat4> node_matrices,
                           int frame);

// The fitted clip planes of a static camera can still differ between frames.
bool has_static_camera(const PreparedScene& scene);

// Rotates +z to the orbit's direction, and keeps x horizontal.
mat4 make_orbit_rotation(const Orbit& orbit);

}  // namespace animate
