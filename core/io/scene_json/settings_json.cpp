#include "core/io/scene_json/settings_json.hpp"

#include "core/io/json/json_values.hpp"
#include "core/io/scene_json/scene_options.hpp"

namespace animate {

RenderSettings read_render_settings(const JsonValue& root, bool has_ground) {
  constexpr std::array<std::string_view, 2> processors{"cpu", "gpu"};
  return {.wireframe = root["wireframe"].as_bool(),
          .two_sided = root["two_sided"].as_bool(),
          .transparent = root["transparent"].as_bool(),
          .gpu_skinning = read_choice(root["skinning"], processors, 0) == 1,
          .shadows = root["shadows"].as_bool(has_ground),
          .exposure = root["exposure"].as_positive_float(1),
          .tone_mapping =
              static_cast<ToneMapping>(read_choice(root["tone_mapping"], tone_mapping_names, 0)),
          .debug_draw = {.normals = root["normals"].as_bool(),
                         .axes = root["axes"].as_bool(),
                         .particles = root["particles"].as_bool(),
                         .springs = root["springs"].as_bool(),
                         .skeleton = root["skeleton"].as_bool()}};
}

std::optional<GroundSettings> read_ground(const JsonValue& root, LoadContext& context) {
  const JsonValue json = root["ground"];
  GroundSettings ground;
  if (!json.is_object()) return json.as_bool() ? std::optional(ground) : std::nullopt;
  context.warn_unknown_keys(json, "ground");
  if (json["height"]) ground.height = json["height"].as_float();
  if (json["color"]) ground.color = read_color(json["color"], vec3(0));
  ground.shadow_strength = json["shadow"].as_non_negative_float(ground.shadow_strength);
  if (ground.shadow_strength > 1) json["shadow"].throw_error("must be at most 1");
  return ground;
}

}  // namespace animate
