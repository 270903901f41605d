#include "core/io/scene_json/scene_options.hpp"

#include <array>

#include "core/physics/mass_spring/mass_spring_system.hpp"

namespace animate {
namespace {

constexpr std::array<std::string_view, 2> skinning_choices{"cpu", "gpu"};
constexpr std::string_view name_or_index_schema =
    R"("anyOf": [{"type": "string"}, {"type": "integer", "minimum": 0}])";

// Command-line overrides are applied in this order, so `set` stays last. After a change, run
// `animate schema > docs/scene.schema.json`.
// clang-format off
constexpr auto scene_options = std::to_array<SceneOption>({
    {.name = "size", .kind = OptionKind::image_size, .value_name = "WxH", .group = "Image",
     .help = "The image size in pixels"},
    {.name = "resolution", .short_name = "r", .key = "resolution", .kind = OptionKind::value,
     .value_name = "HEIGHT", .group = "Image", .help = "The image height; keeps the aspect ratio",
     .schema = R"("type": "integer", "minimum": 1, "maximum": 16384)"},
    {.name = "samples", .key = "image_samples", .kind = OptionKind::value, .value_name = "N",
     .group = "Image", .help = "N x N samples per pixel (1; 2 for a model by itself)",
     .description = "N x N samples per pixel, for anti-aliasing",
     .schema = R"("type": "integer", "minimum": 1, "maximum": 16, "default": 1)"},
    {.name = "transparent", .key = "transparent", .group = "Image", .help = "Make the background transparent"},

    {.name = "environment", .key = "environment", .kind = OptionKind::environment,
     .value_name = "studio|false|FILE", .group = "Lighting",
     .help = "Light the scene with an equirectangular .hdr file",
     .description = R"("studio" (the default for metallic-roughness materials), false, or an equirectangular .hdr file)",
     .schema = R"("anyOf": [{"type": "string"}, {"type": "boolean"}, {"$ref": "#/$defs/environment"}])"},
    {.name = "tone-mapping", .key = "tone_mapping", .kind = OptionKind::value, .choices = tone_mapping_names,
     .group = "Lighting", .help = "The tone curve of glTF materials (neutral)"},
    {.name = "exposure", .key = "exposure", .kind = OptionKind::value, .value_name = "X",
     .group = "Lighting", .help = "Multiply radiance before tone mapping (1)",
     .schema = R"("type": "number", "exclusiveMinimum": 0, "default": 1)"},
    {.name = "shadows", .key = "shadows", .group = "Lighting", .help = "Cast shadows (on with a ground)"},
    {.name = "no-shadows", .key = "shadows", .kind = OptionKind::negated_flag, .group = "Lighting",
     .help = "Cast no shadows, even with a ground"},

    {.name = "wireframe", .key = "wireframe", .group = "Display", .help = "Draw edges instead of faces"},
    {.name = "normals", .key = "normals", .group = "Display", .help = "Show vertex normals"},
    {.name = "axes", .key = "axes", .group = "Display", .help = "Show the world axes"},
    {.name = "particles", .key = "particles", .group = "Display", .help = "Show particles as spheres"},
    {.name = "springs", .key = "springs", .group = "Display", .help = "Show springs, colored by strain"},
    {.name = "skeleton", .key = "skeleton", .group = "Display", .help = "Show joints and bones"},
    {.name = "two-sided", .key = "two_sided", .group = "Display", .help = "Light back faces too"},
    {.name = "ground", .key = "ground", .kind = OptionKind::flag_or_object, .group = "Display",
     .help = "Add a ground plane with shadows",
     .schema = R"("anyOf": [{"$ref": "#/$defs/flag"}, {"$ref": "#/$defs/ground"}])"},

    {.name = "variant", .key = "variant", .kind = OptionKind::string, .value_name = "NAME|INDEX",
     .group = "Model", .help = "The material variant of a glTF model", .schema = name_or_index_schema},
    {.name = "up", .key = "up", .kind = OptionKind::value, .choices = up_axis_names,
     .group = "Model", .help = "The up axis of models (y)"},

    {.name = "orbit", .key = "orbit", .kind = OptionKind::array, .value_name = "YAW,PITCH[,RADIUS]",
     .group = "Camera", .help = "View the camera's target from these angles, in degrees",
     .description = "Yaw and pitch in degrees, and optionally a radius",
     .schema = R"("type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 3)"},
    {.name = "turntable", .key = "turntable", .group = "Camera", .help = "Orbit the camera's target once"},
    {.name = "ortho", .key = "ortho", .group = "Camera", .help = "Use an orthographic projection"},
    {.name = "camera", .key = "model_camera", .kind = OptionKind::string, .value_name = "NAME|INDEX",
     .group = "Camera", .help = "Use a camera of a glTF model, by name or index",
     .schema = name_or_index_schema},

    {.name = "clip", .key = "clip", .kind = OptionKind::string, .value_name = "NAME|INDEX|all",
     .group = "Animation", .help = "The glTF clip to play (the first)",
     .description = R"(Overrides every glTF model's clip: a name, an index or "all")",
     .schema = name_or_index_schema},
    {.name = "fps", .key = "fps", .kind = OptionKind::value, .value_name = "N", .group = "Animation",
     .help = "Frames per second of glTF clips and videos",
     .description = "Frames per second of glTF clips and videos; 1 / dt by default",
     .schema = R"("type": "number", "exclusiveMinimum": 0)"},
    {.name = "skinning", .key = "skinning", .kind = OptionKind::value, .choices = skinning_choices,
     .group = "Animation", .help = "Where vertices are skinned (cpu)"},
    {.name = "integrator", .key = "integrator", .kind = OptionKind::value, .choices = integrator_names,
     .group = "Animation", .help = "Override the integrator of every mesh",
     .schema = R"("$ref": "#/$defs/integrator")"},
    {.name = "set", .kind = OptionKind::assignment, .value_name = "/POINTER=VALUE",
     .group = "Animation", .help = "Override any value of the scene; may be repeated"},
});
// clang-format on

}  // namespace

std::span<const SceneOption> get_scene_options() {
  return scene_options;
}

}  // namespace animate
