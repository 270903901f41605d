#include <format>

#include "cli/command_context.hpp"
#include "core/base/strings.hpp"
#include "core/evaluation/scene_bounds.hpp"
#include "core/io/scene_json/load_scene.hpp"

namespace animate::cli {
namespace {

constexpr size_t max_listed_count = 40;

// The objects of one model are summed into one entry.
void accumulate_object(const Scene& scene, const SceneObject& object, JsonOutput& entry) {
  const auto add_count = [&](const char* key, size_t count) {
    if (count > 0) entry[key] = entry.value(key, size_t{0}) + count;
  };
  const Mesh& mesh = *object.mesh;
  entry["name"] = object.display_name;
  add_count("vertices", mesh.get_source_vertex_count());
  add_count("triangles", mesh.triangles.size());
  add_count("quads", mesh.quads.size());
  add_count("lines", mesh.lines.size());
  add_count("points", mesh.points.size());
  if (is_node_animated(scene, scene.root_indices[object.node_index])) entry["keyframed"] = true;
  if (object.collider) {
    entry["collider"] = std::holds_alternative<QuadShape>(*object.collider) ? "quad" : "sphere";
  }
  if (object.skin_binding) {
    entry["bones"] = object.skin_binding->get_joint_count();
  }
  if (object.morph_targets) entry["morph_targets"] = object.morph_weights.size();
  if (!object.body) return;
  add_count("particles", object.body->positions.size());
  add_count("springs", object.body->springs.size());
  entry["integrator"] = integrator_names[static_cast<size_t>(object.body->settings.integrator)];
  entry["simsteps"] = object.body->settings.substep_count;
}

std::string format_object_summary(const JsonOutput& entry) {
  std::vector<std::string> fields;
  for (const auto& [key, value] : entry.items()) {
    if (key == "name") continue;
    fields.push_back(value.is_boolean() ? key
                                        : std::format("{} {}", key,
                                                      value.is_string() ? value.get<std::string>()
                                                                        : value.dump()));
  }
  return std::format("  {}: {}", entry["name"].get<std::string>(), join_strings(fields, ", "));
}

void print_objects(const Scene& scene, CommandContext& context) {
  JsonOutput& meshes = context.json_result["meshes"] = JsonOutput::array();
  JsonOutput surfaces = JsonOutput::array();
  for (const SceneObject& object : scene.objects) {
    JsonOutput& entry =
        object.source_mesh_index ? meshes[*object.source_mesh_index] : surfaces.emplace_back();
    if (entry.is_null()) entry = JsonOutput::object();
    accumulate_object(scene, object, entry);
  }
  for (const JsonOutput* entries : {&meshes, &surfaces}) {
    for (size_t i = 0; i < std::min(entries->size(), max_listed_count); ++i) {
      if (!(*entries)[i].is_null()) context.print_message(format_object_summary((*entries)[i]));
    }
    if (entries->size() > max_listed_count) {
      context.print_message(std::format("  and {} more", entries->size() - max_listed_count));
    }
  }
  context.json_result["surfaces"] = surfaces;
}

// An object's index is its value in `--dump id`.
void print_object_ids(const Scene& scene, CommandContext& context) {
  JsonOutput& objects = context.json_result["objects"] = JsonOutput::array();
  for (size_t index = 0; index < scene.objects.size(); ++index) {
    const SceneObject& object = scene.objects[index];
    JsonOutput entry{{"id", index}, {"name", object.display_name}};
    if (object.source_mesh_index) entry["mesh"] = *object.source_mesh_index;
    if (!object.part_name.empty()) entry["node"] = object.part_name;
    objects.push_back(std::move(entry));
    if (index >= max_listed_count) continue;
    context.print_message(std::format(
        "  id {}: {}{}", index, object.display_name,
        object.part_name.empty() ? "" : std::format(", node \"{}\"", object.part_name)));
  }
  if (objects.size() > max_listed_count) {
    context.print_message(
        std::format("  and {} more ids, which --json lists", objects.size() - max_listed_count));
  }
}

void print_names(std::string_view kind, std::span<const std::string> names,
                 CommandContext& context) {
  for (size_t index = 0; index < names.size(); ++index) {
    context.print_message(std::format("  {} {} \"{}\"", kind, index, names[index]));
  }
}

void print_bounds(const Scene& scene, CommandContext& context) {
  const auto [bounds, frame_count] = estimate_scene_bounds(scene);
  JsonOutput& entry = context.json_result["bounds"];
  if (bounds.empty()) return;
  const std::array min{bounds.min.x, bounds.min.y, bounds.min.z};
  const std::array max{bounds.max.x, bounds.max.y, bounds.max.z};
  entry = {{"min", min}, {"max", max}, {"frames", frame_count}};
  context.print_message(std::format(
      "  bounds: {::.7g} to {::.7g}{}", min, max,
      frame_count < scene.frame_count
          ? std::format(", with the first {} of the simulation", format_count(frame_count, "frame"))
          : ""));
}

}  // namespace

ExitCode run_info(const InfoOptions& options, CommandContext& context) {
  const Scene scene = load_scene(options.scene_path, context.options.overrides);
  const SceneLoadInfo& load_info = scene.load_info;
  context.print_warnings(load_info.warnings);
  context.json_result.update({{"scene", scene.file.string()},
                              {"frames", scene.frame_count},
                              {"fps", scene.fps},
                              {"width", scene.image_size.x},
                              {"height", scene.image_size.y},
                              {"samples", scene.supersampling_factor},
                              {"lights", scene.lights.size()},
                              {"clips", JsonOutput::array()},
                              {"cameras", load_info.model_camera_names},
                              {"variants", load_info.variant_names}});
  context.print_message(std::format("{}: {} at {:.4g} frames per second, {}x{}, {}, {} camera",
                                    scene.file.string(), format_count(scene.frame_count, "frame"),
                                    scene.fps, scene.image_size.x, scene.image_size.y,
                                    format_count(scene.lights.size(), "light"),
                                    scene.requested_camera_index ? "explicit" : "automatic"));
  print_bounds(scene, context);
  print_objects(scene, context);
  print_object_ids(scene, context);
  for (size_t index = 0; index < load_info.clips.size(); ++index) {
    const AnimationClipInfo& clip = load_info.clips[index];
    context.json_result["clips"].push_back({{"name", clip.name}, {"seconds", clip.duration}});
    context.print_message(
        std::format("  clip {} \"{}\": {:.3f} s", index, clip.name, clip.duration));
  }
  print_names("camera", load_info.model_camera_names, context);
  print_names("variant", load_info.variant_names, context);
  return ExitCode::success;
}

}  // namespace animate::cli
