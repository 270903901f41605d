#include "core/io/scene_json/camera_json.hpp"

#include "core/base/strings.hpp"
#include "core/io/json/json_values.hpp"
#include "core/io/scene_json/keyframe_reader.hpp"
#include "core/io/scene_json/object_json.hpp"

namespace animate {
namespace {

void read_look_at_pose(const JsonValue& json, LoadContext& context, Scene& scene, Camera& camera) {
  const KeyframeReader keyframes(context.warn_unknown_keys(json["animation"], "camera_animation"));
  const auto index = static_cast<int>(scene.cameras.size());
  Track eye_track = keyframes.read_vec3_track("from");
  Track target_track = keyframes.read_vec3_track("to");
  const vec3 up = read_vec3(json["up"], {0, 1, 0});
  const vec3 eye = sample_track(eye_track, 0, read_vec3(json["from"], {0, 0, 1}));
  const vec3 target = sample_track(target_track, 0, read_vec3(json["to"], vec3(0)));
  const mat4 look_at_transform = make_validated_transform(json, eye, up, eye - target);
  camera.node_index = keyframes.add_animated_node(look_at_transform, context, scene);
  camera.target_distance = distance(eye, target);
  if (eye_track.empty() && target_track.empty()) return;

  const mat4 rest = scene.nodes[camera.node_index].rest_transform.value_or(look_at_transform);
  camera.look_at = {rest[3], rest[3] - rest[2] * distance(eye, target), up};
  // NOLINTBEGIN(bugprone-unchecked-optional-access): look_at is set above
  add_channel(
      scene.camera_channels, index, [](Camera& target) { return &target.look_at->eye.x; },
      std::move(eye_track));
  add_channel(
      scene.camera_channels, index, [](Camera& target) { return &target.look_at->target.x; },
      std::move(target_track));
  // NOLINTEND(bugprone-unchecked-optional-access)
}

void read_frame_pose(const JsonValue& json, LoadContext& context, Scene& scene, Camera& camera) {
  const KeyframeReader keyframes(context.warn_unknown_keys(json["animation"], "keyframes"));
  const mat4 camera_to_world = read_transform(json["frame"], context);
  const float origin_distance = length(vec3(camera_to_world[3]));
  camera.target_distance =
      json["focus"].as_positive_float(origin_distance > 0 ? origin_distance : 1);
  camera.node_index = keyframes.add_animated_node(camera_to_world, context, scene);
}

// Returns the camera's index, if the scene file describes one.
std::optional<int> read_scene_camera(const JsonValue& root, LoadContext& context, Scene& scene) {
  const JsonValue look_at = context.warn_unknown_keys(root["lookat_camera"], "lookat_camera");
  const JsonValue json = look_at ? look_at : context.warn_unknown_keys(root["camera"], "camera");
  if (!json) return std::nullopt;
  json["width"].as_positive_float(1);  // validated only: the image's aspect ratio sets the width
  Camera camera{.frustum_height = json["height"].as_positive_float(1),
                .near_plane = json["dist"].as_positive_float(1),
                .is_near_plane_adjustable = !json["dist"],
                .is_far_plane_adjustable = true,
                .has_scaled_node = static_cast<bool>(json["animation"]["scale"])};
  if (camera.near_plane >= camera.far_plane) camera.far_plane = 2 * camera.near_plane;
  (look_at ? read_look_at_pose : read_frame_pose)(json, context, scene, camera);
  scene.cameras.push_back(camera);
  return static_cast<int>(scene.cameras.size()) - 1;
}

std::optional<Orbit> read_orbit(const JsonValue& json) {
  if (!json) return std::nullopt;
  const std::vector<float> values =
      json.is_array() ? read_array<float>(json) : std::vector<float>();
  if (values.size() != 2 && values.size() != 3) {
    json.throw_error("expected a yaw and a pitch in degrees, and optionally a radius");
  }
  if (values.size() == 2) return Orbit{values[0], values[1]};
  if (values[2] <= 0) json.throw_element_error(2, "the radius must be above 0");
  return Orbit{values[0], values[1], values[2]};
}

}  // namespace

void read_cameras(const JsonValue& root, LoadContext& context, Scene& scene) {
  std::vector<std::string>& names = context.load_info.model_camera_names;
  for (const Camera& camera : scene.cameras) names.push_back(camera.name);
  scene.requested_camera_index = read_scene_camera(root, context, scene);
  if (const JsonValue selector = root["model_camera"]) {
    scene.requested_camera_index = selector.with_error_location(
        [&] { return find_by_name_or_index(read_name_or_index(selector), names, "camera"); });
  }
  CameraOverrides& overrides = scene.camera_overrides;
  if (root["ortho"]) overrides.is_orthographic = root["ortho"].as_bool();
  overrides.is_turntable = root["turntable"].as_bool();
  overrides.orbit = read_orbit(root["orbit"]);
}

}  // namespace animate
