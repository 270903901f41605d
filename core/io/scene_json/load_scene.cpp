#include "core/io/scene_json/load_scene.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/json/json_values.hpp"
#include "core/io/scene_json/camera_json.hpp"
#include "core/io/scene_json/light_json.hpp"
#include "core/io/scene_json/object_json.hpp"
#include "core/io/scene_json/scene_document.hpp"
#include "core/io/scene_json/settings_json.hpp"

namespace animate {
namespace {

constexpr int default_turntable_frame_count = 60;

void read_image_size(const JsonValue& root, Scene& scene) {
  const auto read_dimension = [&](std::string_view key, int default_value) {
    return read_count(root[key], 1, limits::max_image_dimension, default_value);
  };
  double width = read_dimension("image_width", scene.image_size.x);
  double height = read_dimension("image_height", scene.image_size.y);
  const std::optional<double> aspect_ratio = scene.requested_camera_index.and_then(
      [&](int index) { return scene.cameras[index].aspect_ratio; });
  if (aspect_ratio && !root["image_width"]) width = height * *aspect_ratio;
  if (root["resolution"]) {
    const int requested_height = read_dimension("resolution", 0);
    width = width * requested_height / height;
    height = requested_height;
  }
  width = std::max(1.0, std::round(width));
  root.with_error_location([&] { check_image_size(width, height); });
  scene.image_size = ivec2(width, height);
  scene.supersampling_factor =
      read_count(root["image_samples"], 1, limits::max_supersampling_factor, 1);
}

void read_objects(const JsonValue& root, LoadContext& context, ObjectReader& reader) {
  const JsonValue included = root["json_meshes"];
  const JsonValue meshes =
      root["meshes"] || !included ? root["meshes"] : context.load_include(included);
  for (const JsonValue& entry : meshes.get_elements()) reader.read_mesh(entry);
  for (const JsonValue& entry : root["surfaces"].get_elements()) reader.read_surface(entry);
}

int read_frame_count(const JsonValue& root, double clip_duration, const Scene& scene) {
  const JsonValue length = root["animation"]["length"];
  if (length) return std::max(1, read_count(length, 0, limits::max_frame_count, 0));
  const double count = std::max(1.0, std::round(clip_duration * scene.fps));
  root.with_error_location([&] { limits::max_frame_count.check_value(count); });
  return count == 1 && scene.camera_overrides.is_turntable ? default_turntable_frame_count
                                                           : static_cast<int>(count);
}

// There is no ellipsoid shape, so such an object would not be drawn where it collides.
void check_collider_scales(const Scene& scene) {
  const auto is_simulated = [](const SceneObject& object) { return object.body != nullptr; };
  if (std::ranges::none_of(scene.objects, is_simulated)) return;
  for (const SceneObject& object : scene.objects) {
    if (!object.collider || !std::holds_alternative<SphereShape>(*object.collider)) continue;
    const int root = scene.root_indices[object.node_index];
    const auto check_scale = [&](vec3 animated_scale) {
      const vec3 scale = abs(scene.nodes[root].rest_scale * animated_scale);
      if (scale == vec3(scale.x)) return;
      throw InputError(scene.file, object.display_name,
                       "a sphere that collides must be scaled equally along all axes");
    };
    Node node = apply_channels(scene.node_channels, root, scene.nodes[root], 0);
    check_scale(node.scale);
    const auto [first, last] = scene.node_channels.equal_range(root);
    for (const Channel<Node>& channel : std::ranges::subrange(first, last) | std::views::values) {
      if (channel.get_property(node) != &node.scale.x) continue;
      const Track& track = *channel.sampler.track;
      for (const float time : track.times) check_scale(sample_track(track, time, vec3(1)));
    }
  }
}

}  // namespace

Scene load_scene(const Path& file, const Overrides& overrides) {
  LoadContext context;
  JsonDocument& document = load_scene_document(file, context);
  apply_overrides(overrides, document, context);
  const JsonValue root = context.warn_unknown_keys(JsonValue(document), "scene");
  const JsonValue animation = context.warn_unknown_keys(root["animation"], "animation");

  Scene scene;
  scene.file = file;
  if (animation["dt"].as_positive_float(0) > 0) scene.fps = 1 / animation["dt"].as_double();
  scene.video_fps = std::min(scene.fps, 50.0);
  if (root["fps"].as_positive_float(0) > 0) scene.video_fps = scene.fps = root["fps"].as_double();
  scene.background = read_color(root["background"], scene.background);
  scene.ground = read_ground(root, context);
  scene.render_settings = read_render_settings(root, scene.ground.has_value());

  ObjectReader reader(root, context, scene);
  read_objects(root, context, reader);
  check_collider_scales(scene);
  read_cameras(root, context, scene);
  read_image_size(root, scene);
  read_lighting(root, context, scene);
  scene.frame_count = read_frame_count(root, reader.get_max_clip_duration(), scene);
  if (!read_name_or_index(root["clip"]).empty() && context.load_info.clips.empty()) {
    context.add_warning(
        std::format("{}: the scene has no glTF clips", root["clip"].format_location()));
  }
  if (!read_name_or_index(root["variant"]).empty() && context.load_info.variant_names.empty()) {
    root["variant"].throw_error("the scene has no glTF material variants");
  }
  if (scene.objects.empty()) {
    context.add_warning(std::format("{}: the scene has no meshes or surfaces", file.string()));
  }
  scene.load_info = std::move(context.load_info);
  return scene;
}

}  // namespace animate
