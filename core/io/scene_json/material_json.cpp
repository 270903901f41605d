#include "core/io/scene_json/material_json.hpp"

#include "core/io/json/json_values.hpp"
#include "core/io/scene_json/keyframe_reader.hpp"

namespace animate {

int read_material(const JsonValue& json, LoadContext& context, SceneGraph& graph) {
  context.warn_unknown_keys(json, "material");
  const float opacity = json["opacity"].as_non_negative_float(1);
  if (opacity > 1) json["opacity"].throw_error("must be at most 1");
  MaterialParams params{.unlit = json["unlit"].as_bool(),
                        .specular = read_color(json["ks"], vec3(0)),
                        .shininess = json["n"].as_non_negative_float(10),
                        .emission = read_color(json["ke"], vec3(0)),
                        .alpha_mode = opacity < 1 ? AlphaMode::blend : AlphaMode::opaque,
                        .alpha_cutoff = 0.25F};
  constexpr auto texture_keys =
      std::to_array<std::pair<std::string_view, TextureSlot>>({{"kd_txt", base_color_map},
                                                               {"ks_txt", specular_map},
                                                               {"ke_txt", emission_map},
                                                               {"norm_txt", normal_map}});
  for (const auto& [key, slot] : texture_keys) {
    const JsonValue name = json[key];
    if (!name || name.as_string().empty()) continue;
    params.textures[slot].image =
        name.with_error_location([&] { return context.load_image(resolve_path(name)); });
  }
  const int index = add_material(graph, {vec4(read_color(json["kd"], vec3(1)), opacity), params});

  const KeyframeReader keyframes(
      context.warn_unknown_keys(json["animation"], "material_animation"));
  Channels<Material>& channels = graph.material_channels;
  add_channel(
      channels, index, [](Material& material) { return &material.base_color.x; },
      keyframes.read_color_track("kd"));
  add_channel(
      channels, index, [](Material& material) { return &material.params.specular.x; },
      keyframes.read_color_track("ks"));
  add_channel(
      channels, index, [](Material& material) { return &material.params.emission.x; },
      keyframes.read_color_track("ke"));
  return index;
}

}  // namespace animate
