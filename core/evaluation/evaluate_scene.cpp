#include "core/evaluation/evaluate_scene.hpp"

#include <algorithm>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/geometry/normals.hpp"

namespace animate {
namespace {

// `node_matrices` starts at the object's node.
std::vector<SkinningMatrices> compute_joint_palette(const SkinBinding& binding,
                                                    std::span<const mat4> node_matrices,
                                                    int frame) {
  std::vector<SkinningMatrices> palette;
  palette.reserve(binding.get_joint_count());
  if (const auto& baked = binding.baked_joint_matrices; !baked.empty()) {
    // The scene format transforms normals by these matrices, not by their inverse transposes.
    for (const mat4& matrix : baked[std::min<size_t>(frame, baked.size() - 1)]) {
      palette.push_back({matrix, mat3(matrix)});
    }
  }
  for (const auto [offset, inverse_bind] :
       std::views::zip(binding.joint_node_offsets, binding.inverse_bind_matrices)) {
    const mat4 matrix = node_matrices[offset] * inverse_bind;
    palette.push_back({matrix, compute_normal_matrix(matrix)});
  }
  return palette;
}

void apply_morphing(const Scene& scene, int object_index, int frame, bool is_rendered,
                    EvaluatedObject& evaluated) {
  const SceneObject& object = scene.objects[object_index];
  const std::vector<float> weights =
      apply_channels(scene.morph_weight_channels, object_index, object.morph_weights, frame);
  evaluated.positions = object.mesh->positions;
  if (is_rendered && object.mesh->normal_mode == NormalMode::smooth) {
    evaluated.normals = object.mesh->normals;
  }
  apply_morph_targets(*object.morph_targets, weights, evaluated.positions, evaluated.normals,
                      evaluated.tangents);
  if (!is_rendered) return;
  if (auto mesh = morph_colors_and_texcoords(*object.morph_targets, weights, *object.mesh)) {
    evaluated.mesh = std::make_shared<Mesh>(std::move(*mesh));
  }
}

bool uses_tangents(const EvaluatedScene& frame, const SceneObject& object) {
  return std::ranges::any_of(object.material_indices, [&](int index) {
    const MaterialParams& params = frame.get_material(index).params;
    return params.textures[normal_map].image || params.textures[clearcoat_normal_map].image ||
           params.extensions.anisotropy != 0;
  });
}

// Consumes the joint palette.
void apply_skinning(const SceneObject& object, bool with_normals, EvaluatedObject& evaluated) {
  const bool is_morphed = !evaluated.positions.empty();
  evaluated.positions.resize(object.mesh->positions.size());
  evaluated.normals.resize(with_normals ? object.mesh->normals.size() : 0);
  skin_vertices(object.skin_binding->skin, evaluated.joint_palette, evaluated.positions,
                evaluated.normals, is_morphed);
  if (!evaluated.tangents.empty()) {
    skin_tangents(object.skin_binding->skin, evaluated.joint_palette, evaluated.tangents);
  }
  evaluated.joint_palette.clear();
}

void copy_particle_positions(const Mesh& mesh, bool with_normals, EvaluatedObject& evaluated) {
  const auto vertices =
      std::span(evaluated.particle_positions).first(mesh.get_source_vertex_count());
  replace_attribute({vertices.begin(), vertices.end()}, mesh, evaluated.positions);
  if (with_normals && mesh.has_faces()) {
    evaluated.normals = compute_vertex_normals(mesh, evaluated.positions);
  } else if (with_normals && mat3(evaluated.object_to_world) != mat3(1)) {
    const mat3 normal_matrix = compute_normal_matrix(evaluated.object_to_world);
    for (const vec3 normal : mesh.normals) evaluated.normals.push_back(normal_matrix * normal);
  }
  evaluated.object_to_world = mat4(1);
}

void apply_subdivision(const SubdivisionSettings& subdivision, EvaluatedObject& evaluated) {
  Mesh control_mesh = *evaluated.mesh;
  control_mesh.positions = std::exchange(evaluated.positions, {});
  if (!evaluated.normals.empty()) control_mesh.normals = std::exchange(evaluated.normals, {});
  evaluated.mesh = std::make_shared<Mesh>(subdivide_mesh(std::move(control_mesh), subdivision));
}

void deform_object(int object_index, EvaluationMode mode, EvaluatedScene& result) {
  const Scene& scene = *result.scene;
  const SceneObject& object = scene.objects[object_index];
  EvaluatedObject& evaluated = result.objects[object_index];
  const bool is_rendered = mode == EvaluationMode::render;
  const bool with_normals = is_rendered && object.mesh->normal_mode == NormalMode::smooth;
  const bool is_subdivided =
      object.subdivision.is_enabled() || !object.mesh->bezier_segments.empty();
  const bool skins_in_shader = scene.render_settings.gpu_skinning && is_rendered && !is_subdivided;
  if (with_normals && (object.morph_targets || !skins_in_shader) && uses_tangents(result, object)) {
    evaluated.tangents = object.mesh->tangents;
  }
  if (object.morph_targets) {
    apply_morphing(scene, object_index, result.frame, is_rendered, evaluated);
  }
  if (object.skin_binding) {
    evaluated.joint_palette = compute_joint_palette(
        *object.skin_binding, std::span(result.node_matrices).subspan(object.node_index),
        result.frame);
    if (is_skin_mirrored(object.skin_binding->skin, evaluated.joint_palette)) {
      evaluated.has_flipped_winding = !evaluated.has_flipped_winding;
    }
    if (!skins_in_shader) apply_skinning(object, with_normals, evaluated);
  }
  if (object.body) copy_particle_positions(*object.mesh, with_normals, evaluated);
  if (is_subdivided) apply_subdivision(object.subdivision, evaluated);
}

// The same as is_node_animated() for every node, in linear time.
std::vector<bool> find_animated_nodes(const Scene& scene) {
  std::vector<bool> is_animated(scene.nodes.size());
  for (const int index : scene.node_channels | std::views::keys) is_animated[index] = true;
  for (const int index : scene.topological_order) {
    if (is_animated[scene.nodes[index].parent_index.value_or(index)]) is_animated[index] = true;
  }
  return is_animated;
}

}  // namespace

EvaluatedScene evaluate_scene(const Scene& scene, SimulationState state, EvaluationMode mode) {
  const vec3 origin = mode == EvaluationMode::positions_only ? vec3(0) : scene.world_origin;
  EvaluatedScene result{.scene = &scene,
                        .frame = state.frame,
                        .node_matrices = evaluate_node_matrices(scene, state.frame, origin),
                        .objects = std::vector<EvaluatedObject>(scene.objects.size())};
  for (const int index : scene.material_channels | std::views::keys) {
    if (mode != EvaluationMode::render || result.animated_materials.contains(index)) continue;
    result.animated_materials[index] =
        apply_channels(scene.material_channels, index, scene.materials[index], state.frame);
  }
  const std::vector<bool> is_node_dynamic = find_animated_nodes(scene);
  const std::vector<bool> is_node_visible = find_visible_nodes(scene, state.frame);
  const auto is_material_animated = [&](int index) {
    return scene.material_channels.contains(index);
  };
  auto particle_positions = state.particle_positions.begin();
  std::vector<int> deformable_indices;
  for (int index = 0; index < std::ssize(scene.objects); ++index) {
    const SceneObject& object = scene.objects[index];
    EvaluatedObject& evaluated = result.objects[index];
    evaluated.mesh = object.mesh;
    evaluated.world_origin = origin;
    evaluated.object_to_world =
        compute_node_to_world(scene, result.node_matrices, object.node_index);
    evaluated.has_flipped_winding = determinant(mat3(evaluated.object_to_world)) < 0;
    evaluated.is_static = !is_node_dynamic[object.node_index] && !object.is_deformable() &&
                          std::ranges::none_of(object.material_indices, is_material_animated);
    if (object.body) evaluated.particle_positions = std::move(*particle_positions++);
    evaluated.is_visible = is_node_visible[object.node_index + object.visibility_node_offset];
    if (object.is_deformable()) deformable_indices.push_back(index);
  }
  parallel_for_range(deformable_indices.size(), 4, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) deform_object(deformable_indices[i], mode, result);
  });
  return result;
}

WorldVertices compute_world_vertices(const SceneObject& object, const EvaluatedObject& evaluated,
                                     bool with_normals) {
  WorldVertices world = compute_render_vertices(object, evaluated, with_normals);
  if (evaluated.world_origin == vec3(0)) return world;
  for (vec3& position : world.positions) position += evaluated.world_origin;
  return world;
}

WorldVertices compute_render_vertices(const SceneObject& object, const EvaluatedObject& evaluated,
                                      bool with_normals) {
  EvaluatedObject local{.mesh = evaluated.mesh,
                        .positions = evaluated.positions,
                        .joint_palette = evaluated.joint_palette};
  if (with_normals) local.normals = evaluated.normals;
  if (!local.joint_palette.empty()) apply_skinning(object, with_normals, local);
  WorldVertices world{std::move(local.positions), std::move(local.normals)};
  if (world.positions.empty()) world.positions = evaluated.mesh->positions;
  if (with_normals && world.normals.empty()) world.normals = evaluated.mesh->normals;
  const mat4& object_to_world = evaluated.object_to_world;
  if (object_to_world == mat4(1)) return world;
  const mat3 normal_matrix = compute_normal_matrix(object_to_world);
  for (vec3& position : world.positions) position = transform_point(object_to_world, position);
  for (vec3& normal : world.normals) normal = normalize_or_zero(normal_matrix * normal);
  return world;
}

}  // namespace animate
