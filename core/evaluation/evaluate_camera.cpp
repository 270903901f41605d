#include "core/evaluation/evaluate_camera.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "core/evaluation/clip_planes.hpp"

namespace animate {
namespace {

struct CameraPose {
  mat4 camera_to_world;
  float target_distance;
};

CameraPose evaluate_camera_pose(const PreparedScene& scene, const Camera& camera,
                                std::span<const mat4> node_matrices, int frame) {
  CameraPose pose{compute_node_to_world(scene, node_matrices, camera.node_index),
                  scene.target_distance};
  if (camera.look_at) {
    const auto [eye, target, up] = *camera.look_at;
    const vec3 backward = eye - target;
    // The look-at basis is undefined while the camera passes over its target.
    const bool has_basis = length(cross(up, normalize_or_zero(backward))) > 0;
    Node node = apply_channels(scene.node_channels, camera.node_index,
                               scene.nodes[camera.node_index], frame);
    node.rest_transform =
        has_basis ? make_look_at_transform(eye, up, backward) : make_basis_from_z(eye, backward);
    pose = {compute_local_transform(node).to_matrix(), length(backward)};
    pose.camera_to_world[3] -= vec4(scene.world_origin, 0);
  }
  mat4& matrix = pose.camera_to_world;
  if (camera.has_scaled_node) matrix = make_look_at_transform(matrix[3], matrix[1], matrix[2]);
  return pose;
}

CameraPose apply_orbit_and_turntable(CameraPose pose, const Scene& scene, int frame) {
  const CameraOverrides& overrides = scene.camera_overrides;
  mat4& matrix = pose.camera_to_world;
  const vec3 target = matrix[3] - matrix[2] * pose.target_distance;
  if (const auto& orbit = overrides.orbit) {
    pose = {make_orbit_rotation(*orbit), orbit->radius.value_or(pose.target_distance)};
  }
  const bool is_rotated = overrides.is_turntable && frame > 0;
  if (is_rotated) matrix = make_axis_rotation(1, 2 * pi * frame / scene.frame_count) * matrix;
  if (overrides.orbit || is_rotated) matrix[3] = vec4(target, 1) + matrix[2] * pose.target_distance;
  return pose;
}

// The image's width is rounded, so less than a pixel does not count as cropping.
float compute_uncropped_frustum_height(const Camera& camera, ivec2 image_size) {
  const double full_width = camera.aspect_ratio.value_or(0) * image_size.y;
  if (full_width < image_size.x + 1) return camera.frustum_height;
  return static_cast<float>(camera.frustum_height * full_width / image_size.x);
}

CameraView make_camera_view(const PreparedScene& scene, std::span<const mat4> node_matrices,
                            int frame, std::optional<DepthRange> planes) {
  const Camera camera = apply_channels(scene.camera_channels, scene.camera_index,
                                       scene.cameras[scene.camera_index], frame);
  const auto [camera_to_world, target_distance] = apply_orbit_and_turntable(
      evaluate_camera_pose(scene, camera, node_matrices, frame), scene, frame);
  const float near = planes ? static_cast<float>(planes->min) : camera.near_plane;
  const float far = planes ? static_cast<float>(planes->max) : camera.far_plane;
  const float height = compute_uncropped_frustum_height(camera, scene.image_size);
  const float top = (camera.is_orthographic ? target_distance : near) * height / 2;
  const float right =
      top * static_cast<float>(scene.image_size.x) / static_cast<float>(scene.image_size.y);
  const mat4 projection = camera.is_orthographic
                              ? glm::ortho(-right, right, -top, top, near, far)
                              : glm::frustum(-right, right, -top, top, near, far);
  return {camera_to_world,
          projection * inverse(camera_to_world),
          camera_to_world[camera.is_orthographic ? 2 : 3],
          target_distance * height,
          projection,
          near,
          far};
}

}  // namespace

mat4 make_orbit_rotation(const Orbit& orbit) {
  return make_axis_rotation(1, glm::radians(orbit.yaw)) *
         make_axis_rotation(0, -glm::radians(orbit.pitch));
}

CameraView evaluate_camera(const PreparedScene& scene, const EvaluatedScene& frame) {
  const CameraView view = evaluate_camera(scene, frame.node_matrices, frame.frame);
  return make_camera_view(scene, frame.node_matrices, frame.frame,
                          fit_clip_planes(scene, frame, view));
}

CameraView evaluate_camera(const PreparedScene& scene, std::span<const mat4> node_matrices,
                           int frame) {
  return make_camera_view(scene, node_matrices, frame, std::nullopt);
}

bool has_static_camera(const PreparedScene& scene) {
  return !scene.camera_overrides.is_turntable &&
         !scene.camera_channels.contains(scene.camera_index) &&
         !is_node_animated(scene, scene.cameras[scene.camera_index].node_index);
}

}  // namespace animate
