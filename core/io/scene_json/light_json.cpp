#include "core/io/scene_json/light_json.hpp"

#include <algorithm>
#include <functional>

#include "core/io/json/json_values.hpp"
#include "core/io/scene_json/environment_json.hpp"
#include "core/io/scene_json/keyframe_reader.hpp"

namespace animate {
namespace {

void read_light(const JsonValue& json, LoadContext& context, Scene& scene) {
  if (!json.is_object()) json.throw_type_error("an object");
  context.warn_unknown_keys(json, "light");
  Light light{.intensity = read_vec3_or_scalar(json["intensity"], vec3(1)),
              .color = read_color(json["color"], vec3(1))};
  mat4 light_to_world = read_transform(json["frame"], context);
  if (json["direction"]) {
    light.type = LightType::directional;
    light_to_world = make_basis_from_z(vec3(0), -read_direction(json["direction"], vec3(0)));
  }
  const KeyframeReader keyframes(context.warn_unknown_keys(json["animation"], "light_animation"));
  light.node_index = keyframes.add_animated_node(light_to_world, context, scene);
  const auto index = static_cast<int>(scene.lights.size());
  add_channel(
      scene.light_channels, index, [](Light& target) { return &target.intensity.x; },
      keyframes.read_vec3_track("intensity"));
  add_channel(
      scene.light_channels, index, [](Light& target) { return &target.color.x; },
      keyframes.read_color_track("color"));
  scene.lights.push_back(light);
}

void add_directional_light(vec3 to_light, Light light, Scene& scene) {
  light.type = LightType::directional;
  light.node_index = add_root_node(scene, {.rest_transform = make_basis_from_z(vec3(0), to_light)});
  scene.lights.push_back(light);
}

// A collider without vertices is not drawn.
auto get_drawn_objects(const Scene& scene) {
  return scene.objects | std::views::filter([](const SceneObject& object) {
           return !object.mesh->positions.empty() || object.skin_binding;
         });
}

bool is_physically_based(const Scene& scene, const SceneObject& object) {
  return scene.materials[object.material_indices[0]].params.shading_model ==
         ShadingModel::metallic_roughness;
}

// A key, a fill and a rim light that follow the camera.
void add_three_point_lights(Scene& scene) {
  const auto add_light = [&](vec3 to_light, vec3 intensity, bool casts_shadow) {
    add_directional_light(
        to_light,
        {.is_camera_relative = true, .casts_shadow = casts_shadow, .intensity = intensity}, scene);
  };
  add_light({-0.55F, 0.7F, 0.7F}, {0.82F, 0.79F, 0.73F}, true);
  // The studio has a fill and a rim light of its own.
  if (scene.environment && scene.environment->is_studio &&
      std::ranges::all_of(get_drawn_objects(scene),
                          std::bind_front(is_physically_based, std::cref(scene)))) {
    return;
  }
  add_light({0.8F, -0.05F, 0.55F}, {0.2F, 0.23F, 0.29F}, false);
  add_light({0.5F, 0.55F, -0.75F}, {0.4F, 0.4F, 0.42F}, false);
}

void add_default_lights(LoadContext& context, Scene& scene) {
  const auto matches_background_color = [&](const SceneObject& object) {
    const auto& [color, params] = scene.materials[object.material_indices[0]];
    return object.mesh->has_faces() && !params.unlit && !params.textures[base_color_map].image &&
           vec3(color) * scene.ambient + params.emission == scene.background;
  };
  auto drawn_objects = get_drawn_objects(scene);
  if (!scene.requested_camera_index ||
      (context.load_info.is_asset_preview && !is_gltf_file(scene.file)) ||
      std::ranges::any_of(scene.objects, std::bind_front(is_physically_based, std::cref(scene)))) {
    add_three_point_lights(scene);
  } else if (!drawn_objects.empty() &&
             std::ranges::all_of(drawn_objects, matches_background_color)) {
    context.add_warning(std::format(
        R"({}: with no lights, everything has the background's color; add "lights": "auto")",
        scene.file.string()));
  }
}

}  // namespace

void read_lighting(const JsonValue& root, LoadContext& context, Scene& scene) {
  const JsonValue lights = root["lights"];
  if (lights) {
    scene.lights.clear();
    scene.light_channels.clear();
  }
  if (lights.is_string()) {
    read_choice(lights, std::array<std::string_view, 1>{"auto"}, 0);
  } else {
    for (const JsonValue& light : lights.get_elements()) read_light(light, context, scene);
  }
  read_environment(root, !scene.lights.empty(), context, scene);
  if (lights.is_string()) {
    add_three_point_lights(scene);
  } else if (!lights && scene.lights.empty() && !scene.has_environment_file()) {
    add_default_lights(context, scene);
  }
  // It illuminates nothing, but casts the shadow that the ground displays.
  if (scene.ground && scene.render_settings.shadows && scene.lights.empty()) {
    add_directional_light({-0.35F, 1, 0.3F}, {.intensity = vec3(0)}, scene);
  }
  (lights ? lights : root).with_error_location([&] {
    limits::max_light_count.check_value(static_cast<double>(scene.lights.size()));
  });
}

}  // namespace animate
