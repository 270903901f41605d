#include "core/io/scene_json/environment_json.hpp"

#include <algorithm>
#include <format>

#include "core/image/decode_hdr.hpp"
#include "core/io/json/json_values.hpp"

namespace animate {
namespace {

std::shared_ptr<const HdrImage> load_hdr_image(const JsonValue& name, LoadContext& context) {
  const Path file = resolve_path(name);
  const std::string contents = name.with_error_location([&] { return context.read_bytes(file); });
  try {
    return std::make_shared<HdrImage>(decode_hdr(contents));
  } catch (const UnlocatedInputError& error) {
    name.throw_error(std::format("{}: {}", file.string(), error.what()));
  }
}

Environment make_studio(vec3 intensity) {
  return {.equirectangular = get_studio_environment(), .intensity = intensity, .is_studio = true};
}

// `name` is a path, "studio" or absent.
Environment load_environment(const JsonValue& name, vec3 studio_intensity, LoadContext& context) {
  if (!name || name.as_string() == "studio") return make_studio(studio_intensity);
  return {.equirectangular = load_hdr_image(name, context)};
}

Environment read_environment_object(const JsonValue& json, vec3 studio_intensity,
                                    LoadContext& context) {
  context.warn_unknown_keys(json, "environment");
  Environment environment = load_environment(json["file"], studio_intensity, context);
  environment.intensity = read_vec3_or_scalar(json["intensity"], environment.intensity);
  if (any(lessThan(environment.intensity, vec3(0)))) {
    json["intensity"].throw_error("must not be negative");
  }
  environment.rotation = json["rotation"].as_float(0);
  environment.is_visible = json["visible"].as_bool();
  return environment;
}

bool has_lit_metallic_roughness_material(const Scene& scene) {
  return std::ranges::any_of(scene.objects, [&](const SceneObject& object) {
    return std::ranges::any_of(object.material_indices, [&](int index) {
      const MaterialParams& params = scene.materials[index].params;
      return params.shading_model == ShadingModel::metallic_roughness && !params.unlit;
    });
  });
}

}  // namespace

void read_environment(const JsonValue& root, bool has_own_lights, LoadContext& context,
                      Scene& scene) {
  const vec3 default_ambient = scene.ambient;
  scene.ambient = read_color(root["ambient"], default_ambient);
  const vec3 studio_intensity(has_own_lights ? 0.5F : 1);
  const JsonValue json = root["environment"];
  if (json.is_object()) {
    scene.environment = read_environment_object(json, studio_intensity, context);
  } else if (json.is_string()) {
    scene.environment = load_environment(json, studio_intensity, context);
  } else if (json && !json.is_boolean()) {
    json.throw_type_error(R"("studio", false, the path of an .hdr file or an object)");
  } else if (json.as_bool()) {
    scene.environment = make_studio(studio_intensity);
  } else if (!json && has_lit_metallic_roughness_material(scene)) {
    scene.environment = make_studio(studio_intensity * scene.ambient / default_ambient);
  }
  if (!scene.environment || (scene.has_environment_file() && root["ambient"])) {
    scene.pbr_ambient = scene.ambient;
  } else if (scene.has_environment_file() && !root["lights"]) {
    scene.ambient = vec3(0);
  }
}

}  // namespace animate
