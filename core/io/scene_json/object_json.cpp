#include "core/io/scene_json/object_json.hpp"

#include <algorithm>

#include "core/geometry/hard_edges.hpp"
#include "core/geometry/normals.hpp"
#include "core/geometry/primitives.hpp"
#include "core/io/json/json_values.hpp"
#include "core/io/scene_json/generator_json.hpp"
#include "core/io/scene_json/geometry_json.hpp"
#include "core/io/scene_json/keyframe_reader.hpp"
#include "core/io/scene_json/material_json.hpp"
#include "core/io/scene_json/scene_options.hpp"
#include "core/io/scene_json/skin_json.hpp"

namespace animate {
namespace {

// Returns the new node's index. `Keys` is JsonValue or LayeredMeshJson.
template <class Keys>
int read_root_node(const Keys& keys, LoadContext& context, Scene& scene) {
  const mat4 transform = read_transform(keys["frame"], context);
  const JsonValue animation = context.warn_unknown_keys(keys["animation"], "keyframes");
  const int index =
      KeyframeReader(animation).add_animated_node(animation ? mat4(1) : transform, context, scene);
  if (animation && !animation["rest_frame"] && transform != mat4(1)) {
    context.add_warning(
        std::format(R"({}: is not used beside "animation"; make it the animation's "rest_frame")",
                    keys["frame"].format_location()));
  }
  scene.nodes[index].rest_scale = read_vec3_or_scalar(keys["scale"], vec3(1));
  return index;
}

// Rotates a z-up model so that +z becomes +y. Generated shapes have no up axis of their own.
void apply_up_axis(const LayeredMeshJson& keys, size_t scene_axis, Node& node) {
  const bool is_model = keys.get_asset_path() || keys["pos"] || keys["skeleton"]["file"];
  if (up_axis_names[read_choice(keys["up"], up_axis_names, is_model ? scene_axis : 0)] == "y") {
    return;
  }
  node.rest_transform = node.rest_transform.value_or(mat4(1)) *
                        mat4(mat3(vec3(1, 0, 0), vec3(0, 0, -1), vec3(0, 1, 0)));
}

ColliderShape read_collider_shape(const JsonValue& json, float radius) {
  ColliderShape shape = QuadShape{vec2(radius)};
  if (!json["isquad"].as_bool()) shape.emplace<SphereShape>(radius);
  return shape;
}

bool is_gltf_path(const JsonValue& name) {
  return name && is_gltf_file(name.as_string());
}

// A broad highlight on a light color shows a model's shape better than the format's diffuse white.
Material make_default_material(const Mesh& mesh) {
  return {.base_color = mesh.colors.empty() ? vec4(0.86F, 0.74F, 0.6F, 1) : vec4(1),
          .params = {.specular = vec3(0.25F), .shininess = 40}};
}

// A model file's lines and points have no normals, so they get unlit copies of their materials.
void add_unlit_materials(size_t element_count, std::vector<int>& material_indices,
                         std::vector<Material>& materials) {
  std::vector<int> unlit_indices(materials.size(), -1);
  material_indices.resize(element_count);
  for (int& index : material_indices) {
    if (unlit_indices[index] < 0) {
      unlit_indices[index] = static_cast<int>(materials.size());
      Material unlit_material = materials[index];
      unlit_material.params.unlit = true;
      materials.push_back(std::move(unlit_material));
    }
    index = unlit_indices[index];
  }
}

// The two sides of a doubled face have equal depths, so the back one must be culled, or shaded as
// the front one.
std::optional<BackFaceMode> choose_back_face_mode(const Mesh& mesh) {
  const size_t doubled_count = count_doubled_faces(mesh);
  if (doubled_count == 0) return std::nullopt;
  return doubled_count == mesh.triangles.size() + mesh.quads.size() ? BackFaceMode::cull
                                                                    : BackFaceMode::flip_normal;
}

void generate_model_normals(const LayeredMeshJson& keys, Model& model) {
  Mesh& mesh = model.mesh;
  const bool is_inline = !keys.get_asset_path();
  // Flat shading ignores them, but the "normals" overlay draws them.
  if (mesh.normal_mode == NormalMode::flat && mesh.normals.empty()) {
    mesh.normals = compute_vertex_normals(mesh, mesh.positions);
  }
  if (!mesh.has_faces() || mesh.normal_mode != NormalMode::smooth ||
      !mesh.bezier_segments.empty() || (is_inline && !mesh.normals.empty())) {
    return;
  }
  // The scene format defines a mass-spring mesh as smooth, whatever its initial shape.
  if (is_inline && keys["simulation"] && !keys["soft_body"]) {
    if (count_doubled_faces(mesh) == 0) return;
    model.smoothing_groups.assign(mesh.triangles.size() + mesh.quads.size(), 1);
  }
  generate_missing_normals(mesh, model.smoothing_groups);
}

Mesh make_surface_mesh(bool is_quad, std::optional<int> level, bool is_smooth) {
  if (is_quad) return make_grid(ivec2(1 << level.value_or(0)), vec2(2));
  const int column_count = level ? 4 << *level : 64;
  limits::max_vertex_count.check_value((is_smooth ? 0.5 : 2.5) * column_count * column_count);
  Mesh sphere = make_sphere(column_count);
  if (!is_smooth) make_flat_shaded(sphere);
  return sphere;
}

}  // namespace

std::string read_name_or_index(const JsonValue& value) {
  if (!value) return "";
  return value.is_string() ? std::string(value.as_string()) : std::to_string(value.as_int(0, 0));
}

ObjectReader::ObjectReader(const JsonValue& root, LoadContext& context, Scene& scene)
    : root_(root),
      context_(context),
      scene_(scene),
      simulation_defaults_(read_simulation_defaults(root, context)),
      up_axis_index_(read_choice(root["up"], up_axis_names, 0)) {}

const GltfModel& ObjectReader::load_gltf_cached(const LayeredMeshJson& keys) {
  const Path file = resolve_path(keys.get_asset_path());
  // The scene's value takes precedence over the mesh's.
  const auto read_selector = [&](std::string_view key) {
    const std::string mesh_value = read_name_or_index(keys[key]);
    return root_[key] ? read_name_or_index(root_[key]) : mesh_value;
  };
  const GltfSelection selection{read_selector("clip"), scene_.fps, read_selector("variant"),
                                static_cast<bool>(root_["variant"])};
  const std::tuple cache_key(file, selection.clip, selection.variant);
  if (!gltf_models_.contains(cache_key)) {
    std::string bytes =
        keys.get_asset_path().with_error_location([&] { return context_.read_text(file); });
    gltf_models_[cache_key] = parse_gltf(file, std::move(bytes), selection, context_);
  }
  return gltf_models_[cache_key];
}

void ObjectReader::instantiate_gltf(const LayeredMeshJson& keys, const SceneObject& prototype) {
  const GltfModel& model = load_gltf_cached(keys);
  max_clip_duration_ = std::max(max_clip_duration_, model.clip_duration);
  instantiate_model(scene_, model.graph);
  const std::span objects = std::span(scene_.objects).last(model.graph.objects.size());
  for (SceneObject& object : objects) {
    object.display_name = prototype.display_name;
    object.source_mesh_index = prototype.source_mesh_index;
  }
  if (!objects.empty()) objects[0].collider = prototype.collider;
  replace_materials(keys["material"], objects);
}

Model ObjectReader::read_model(const LayeredMeshJson& keys, OriginMode origin_mode) {
  const JsonValue asset = keys.get_asset_path();
  keys.get_exclusive_member({asset ? "file" : "", "curve", "revolve", "sweep", "box", "sphere"});
  Model model =
      is_gltf_path(asset)
          ? asset.with_error_location([&] { return bake_static_mesh(load_gltf_cached(keys)); })
          : read_mesh_source(keys, origin_mode, context_);
  Mesh& mesh = model.mesh;
  const bool is_subdivided = read_subdivision(keys).catmull_clark_levels > 0;
  // Files duplicate the vertices of seams, where subdivision would otherwise tear the surface.
  if (asset && (keys["soft_body"] || is_subdivided)) generate_position_remap(mesh);
  read_mesh_arrays(keys, origin_mode, model);
  // Subdivision rounds every edge and computes its own normals.
  if (!is_subdivided) generate_model_normals(keys, model);
  if (model.materials.empty()) {
    model.materials = {asset ? make_default_material(mesh) : Material()};
  }
  if (asset && mesh.has_faces()) {
    if (!keys["line"]) {
      add_unlit_materials(mesh.lines.size(), mesh.line_material_indices, model.materials);
    }
    if (!keys["point"]) {
      add_unlit_materials(mesh.points.size(), mesh.point_material_indices, model.materials);
    }
  }
  return model;
}

std::vector<int> ObjectReader::add_materials(std::vector<Material> materials) {
  std::vector<int> indices;
  indices.reserve(materials.size());
  for (Material& material : materials) indices.push_back(add_material(scene_, std::move(material)));
  return indices;
}

void ObjectReader::replace_materials(const JsonValue& material, std::span<SceneObject> objects) {
  if (!material) return;
  const int index = read_material(material, context_, scene_);
  for (SceneObject& object : objects) std::ranges::fill(object.material_indices, index);
}

ObjectReader::SharedGeometry ObjectReader::read_rigid_mesh(const LayeredMeshJson& keys,
                                                           OriginMode origin_mode) {
  SharedGeometry& geometry =
      geometries_[make_geometry_cache_key(keys) + static_cast<char>(origin_mode)];
  if (!geometry.mesh) {
    Model model = read_model(keys, origin_mode);
    geometry.origin = model.origin;
    geometry.back_face_mode = choose_back_face_mode(model.mesh);
    geometry.mesh =
        std::make_shared<Mesh>(subdivide_mesh(std::move(model.mesh), read_subdivision(keys)));
    geometry.material_indices = add_materials(std::move(model.materials));
  }
  return geometry;
}

ObjectReader::SharedGeometry ObjectReader::read_deformable_mesh(const LayeredMeshJson& keys,
                                                                SceneObject& object) {
  Model model = read_model(keys, OriginMode::zero);
  Mesh& mesh = model.mesh;
  const JsonValue skinning = keys.load_skinning(context_);
  const JsonValue skeleton = keys["skeleton"];
  const JsonValue simulation = find_generator(keys) ? find_generator(keys) : keys["simulation"];
  if (skinning && skeleton) skeleton.throw_error("cannot be combined with \"skinning\"");
  if (simulation && (skinning || skeleton)) {
    simulation.throw_error("a mesh cannot be both skinned and simulated");
  }
  if (simulation) {
    const Transform initial_transform = evaluate_local_transform(scene_, object.node_index, 0);
    object.body = std::make_shared<MassSpringSystem>(
        read_body(keys, simulation_defaults_, initial_transform, context_, mesh));
  }
  if (mesh.normals.empty()) mesh.normals = compute_vertex_normals(mesh, mesh.positions);
  if (skinning) object.skin_binding = read_baked_skinning(skinning, context_, mesh);
  if (skeleton) object.skin_binding = read_skeleton(skeleton, context_, mesh, scene_);
  object.subdivision = read_subdivision(keys);
  check_subdivided_size(mesh, object.subdivision);

  const std::string_view generator_name = simulation ? simulation.key() : "";
  if (generator_name == "chain" || generator_name == "pendulum") {
    object.particle_radius = std::min(0.08F, 0.35F / static_cast<float>(mesh.lines.size())) *
                             simulation["length"].as_float(1);
  }
  SharedGeometry geometry;
  geometry.back_face_mode =
      generator_name == "cloth" ? BackFaceMode::flip_normal : choose_back_face_mode(mesh);
  geometry.mesh = std::make_shared<Mesh>(std::move(mesh));
  geometry.material_indices = add_materials(std::move(model.materials));
  return geometry;
}

void ObjectReader::read_mesh(const JsonValue& entry) {
  const LayeredMeshJson keys(entry, context_);
  SceneObject object{.display_name = std::format("mesh {}", mesh_count_),
                     .source_mesh_index = mesh_count_,
                     .node_index = read_root_node(keys, context_, scene_)};
  ++mesh_count_;
  apply_up_axis(keys, up_axis_index_, scene_.nodes[object.node_index]);
  if (keys["name"].is_string()) {
    object.display_name += std::format(" (\"{}\")", keys["name"].as_string());
  }
  if (const JsonValue collision = context_.warn_unknown_keys(keys["collision"], "collision")) {
    object.collider = read_collider_shape(collision, collision["radius"].as_positive_float(1));
  }
  const JsonValue generator = find_generator(keys);
  const bool is_deformable =
      generator || keys["simulation"] || keys["skeleton"] || keys.load_skinning(context_);
  if (is_gltf_path(keys.get_asset_path()) && !is_deformable && !has_geometry_overrides(keys)) {
    return instantiate_gltf(keys, object);
  }

  // A collider is centered on its object's node, which a local origin would move.
  const OriginMode origin_mode = object.collider ? OriginMode::zero : OriginMode::automatic;
  SharedGeometry geometry = entry.with_error_location([&] {
    return is_deformable ? read_deformable_mesh(keys, object) : read_rigid_mesh(keys, origin_mode);
  });
  object.mesh = std::move(geometry.mesh);
  object.material_indices = std::move(geometry.material_indices);
  if (geometry.origin != vec3(0)) {
    add_descendant_nodes(scene_, std::array{Node{.translation = geometry.origin}});
    ++object.node_index;
  }
  object.particle_radius = keys["particle_radius"].as_non_negative_float(object.particle_radius);
  if (object.mesh->positions.empty()) object.particle_radius = 0;
  replace_materials(keys["material"], {&object, 1});
  if (geometry.back_face_mode) {
    for (const int index : object.material_indices) {
      scene_.materials[index].params.back_face_mode = *geometry.back_face_mode;
    }
  }
  scene_.objects.push_back(std::move(object));
}

void ObjectReader::read_surface(const JsonValue& entry) {
  if (!entry.is_object()) entry.throw_type_error("an object");
  context_.warn_unknown_keys(entry, "surface");
  const bool is_quad = entry["isquad"].as_bool();
  std::optional<int> level;
  if (entry["subdivision_level"] || entry["subdivision_smooth"]) {
    level = read_count(entry["subdivision_level"], 0, limits::max_subdivision_level, 0);
  }
  const bool is_smooth = entry["subdivision_smooth"].as_bool(!level);
  SharedGeometry& geometry =
      geometries_[std::format("surface {} {} {}", is_quad, level.value_or(-1), is_smooth)];
  if (!geometry.mesh) {
    geometry = {std::make_shared<Mesh>(entry.with_error_location(
                    [&] { return make_surface_mesh(is_quad, level, is_smooth); })),
                {add_material(scene_, {})}};
  }

  SceneObject object{.display_name = std::format("surface {}", surface_count_++),
                     .node_index = read_root_node(entry, context_, scene_),
                     .mesh = geometry.mesh,
                     .material_indices = geometry.material_indices,
                     .collider = read_collider_shape(entry, 1)};
  scene_.nodes[object.node_index].rest_scale *= entry["radius"].as_positive_float(1);
  replace_materials(entry["material"], {&object, 1});
  scene_.objects.push_back(std::move(object));
}

}  // namespace animate
