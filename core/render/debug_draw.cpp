#include "core/render/debug_draw.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <set>

#include "core/evaluation/evaluate_scene.hpp"
#include "core/geometry/primitives.hpp"

namespace animate {
namespace {

// Fractions of the frustum's height at the camera's target, so that they suit any scene scale.
constexpr float normal_length = 0.02F;
constexpr float axis_length = 0.35F;
constexpr float default_particle_radius = 0.006F;
constexpr float joint_radius = 0.011F;
constexpr float spring_depth_bias = 0.004F;

constexpr vec4 pin_color{0.95F, 0.2F, 0.15F, 1};
constexpr vec4 joint_color{1, 0.62F, 0.15F, 1};
constexpr vec4 bone_color{0.55F, 0.8F, 1, 1};

void add_line(Mesh& lines, vec3 start, vec3 end, vec3 color) {
  const auto first = static_cast<int>(lines.positions.size());
  lines.positions.insert(lines.positions.end(), {start, end});
  lines.colors.insert(lines.colors.end(), 2, vec4(color, 1));
  lines.lines.emplace_back(first, first + 1);
}

// Many spheres must each be small on screen, so the tessellation falls with `instance_count`.
DrawBatch make_sphere_batch(size_t instance_count) {
  static const std::array<std::shared_ptr<const Mesh>, 3> meshes{
      std::make_shared<Mesh>(make_sphere(24)), std::make_shared<Mesh>(make_sphere(8)),
      std::make_shared<Mesh>(make_sphere(4))};
  static const Material glossy{.params = {.specular = vec3(0.35F),
                                          .shininess = 40,
                                          .ambient_boost = 0.25F,
                                          .back_face_mode = BackFaceMode::cull}};
  const auto& mesh = meshes[instance_count <= 200 ? 0 : (instance_count <= 20'000 ? 1 : 2)];
  return {
      .mesh = mesh, .positions = mesh->positions, .normals = mesh->normals, .materials = {&glossy}};
}

mat4 make_sphere_transform(vec3 center, float radius) {
  return scale(translate(mat4(1), center), vec3(radius));
}

DrawBatch make_particle_batch(const SceneObject& object, const EvaluatedObject& evaluated,
                              vec4 base_color, float frustum_height) {
  std::vector<vec3> centers = object.body
                                  ? evaluated.particle_positions
                                  : compute_render_vertices(object, evaluated, false).positions;
  if (object.body) centers.resize(centers.size() - object.body->non_colliding_particle_count);
  const float radius = object.particle_radius > 0 ? object.particle_radius
                                                  : default_particle_radius * frustum_height;
  DrawBatch batch = make_sphere_batch(centers.size());
  batch.instances.reserve(centers.size());
  const Mesh& mesh = object.body ? *object.mesh : *evaluated.mesh;
  for (size_t i = 0; i < centers.size(); ++i) {
    const vec4 color = base_color * (mesh.colors.empty() ? vec4(1) : mesh.colors[i]);
    const bool is_pinned = object.body && object.body->pinned[i] != 0;
    batch.instances.emplace_back(make_sphere_transform(centers[i], radius),
                                 is_pinned ? pin_color : color);
  }
  return batch;
}

// Green at rest, red at a strain of +10% and blue at -10%.
void add_spring_lines(const MassSpringSystem& body, std::span<const vec3> positions,
                      const CameraView& view, Mesh& lines) {
  // The lines would otherwise z-fight with the cloth that they lie in.
  const auto apply_depth_bias = [&](vec3 point) {
    const vec3 to_eye = normalize_or_zero(vec3(view.eye_position) - point * view.eye_position.w);
    return point + to_eye * (spring_depth_bias * view.frustum_height_at_target);
  };
  for (const Spring& spring : body.springs) {
    const vec3 start = positions[spring.a];
    const vec3 end = positions[spring.b];
    const float strain = spring.rest_length > 0 ? distance(start, end) / spring.rest_length - 1 : 1;
    const vec3 strained_color = strain > 0 ? vec3(1, 0.15F, 0.1F) : vec3(0.15F, 0.35F, 1);
    add_line(lines, apply_depth_bias(start), apply_depth_bias(end),
             mix(vec3(0.2F, 0.85F, 0.35F), strained_color, std::min(1.F, 10 * std::abs(strain))));
  }
}

void add_normal_lines(const SceneObject& object, const EvaluatedObject& evaluated, float length,
                      Mesh& lines) {
  const WorldVertices world = compute_render_vertices(object, evaluated, true);
  for (size_t i = 0; i < world.normals.size(); ++i) {
    const vec3 normal = normalize_or_zero(world.normals[i]);
    add_line(lines, world.positions[i], world.positions[i] + normal * length, 0.5F + 0.5F * normal);
  }
}

void add_joints_and_bones(const EvaluatedScene& evaluated_scene, int root, float radius,
                          DrawBatch& batch) {
  const Scene& scene = *evaluated_scene.scene;
  const auto get_position = [&](int node) -> vec3 {
    return evaluated_scene.node_matrices[root] * evaluated_scene.node_matrices[node][3];
  };
  for (int node = root; node < std::ssize(scene.nodes) && scene.root_indices[node] == root;
       ++node) {
    if (!scene.nodes[node].is_skin_joint) continue;
    const vec3 position = get_position(node);
    batch.instances.emplace_back(make_sphere_transform(position, radius), joint_color);
    const int parent = scene.nodes[node].parent_index.value_or(root);
    if (!scene.nodes[parent].is_skin_joint) continue;
    const vec3 half_bone = (get_position(parent) - position) / 2.F;
    if (length(half_bone) == 0) continue;
    const Transform bone_transform{make_basis_from_z(position + half_bone, half_bone),
                                   {0.7F * radius, 0.7F * radius, length(half_bone)}};
    batch.instances.emplace_back(bone_transform.to_matrix(), bone_color);
  }
}

// Baked matrices have no hierarchy, so a joint is drawn at the weighted centroid of its vertices.
void add_joint_centroids(const SceneObject& object, const EvaluatedObject& evaluated, float radius,
                         DrawBatch& batch) {
  const SkinWeights& weights = object.skin_binding->skin.weights;
  const std::vector<vec3> positions = compute_render_vertices(object, evaluated, false).positions;
  std::vector<vec4> sums(object.skin_binding->get_joint_count(), vec4(0));
  for (size_t vertex = 0; vertex < weights.get_vertex_count(); ++vertex) {
    for (const auto [joint, weight] : weights.get_vertex_influences(vertex)) {
      sums[joint] += vec4(positions[vertex], 1) * weight;
    }
  }
  for (const vec4 sum : sums) {
    if (sum.w <= 0) continue;
    batch.instances.emplace_back(make_sphere_transform(vec3(sum) / sum.w, radius), joint_color);
  }
}

DrawBatch make_skeleton_batch(const EvaluatedScene& evaluated_scene, float radius) {
  const Scene& scene = *evaluated_scene.scene;
  const bool is_requested = scene.render_settings.debug_draw.skeleton;
  DrawBatch batch = make_sphere_batch(0);
  batch.is_overlay = is_requested;
  batch.casts_shadow = !is_requested;
  std::set<int> drawn_roots;
  for (const auto [index, object, evaluated] :
       std::views::zip(std::views::iota(0), scene.objects, evaluated_scene.objects)) {
    if (!object.skin_binding || !(is_requested || object.mesh->positions.empty())) continue;
    if (!drawn_roots.insert(object.node_index).second) continue;
    if (object.skin_binding->baked_joint_matrices.empty()) {
      add_joints_and_bones(evaluated_scene, object.node_index, radius, batch);
    } else {
      add_joint_centroids(object, evaluated, radius, batch);
    }
    if (!is_requested) batch.object_indices.resize(batch.instances.size(), index);
  }
  return batch;
}

DrawBatch make_axes_batch(vec3 origin, float length) {
  Mesh axes;
  for (int axis = 0; axis < 3; ++axis) {
    const vec3 direction = mat3(1)[axis];
    add_line(axes, origin, origin + direction * length, mix(direction, vec3(1), 0.15F));
  }
  DrawBatch batch = make_unlit_batch(std::move(axes));
  batch.is_overlay = true;
  return batch;
}

}  // namespace

DrawBatch make_unlit_batch(Mesh mesh) {
  static const Material white;
  mesh.normal_mode = NormalMode::unlit;
  const auto shared_mesh = std::make_shared<const Mesh>(std::move(mesh));
  return {.mesh = shared_mesh,
          .positions = shared_mesh->positions,
          .materials = {&white},
          .instances = {Instance()},
          .casts_shadow = false};
}

void add_debug_geometry(const EvaluatedScene& evaluated_scene, DrawList& draw_list) {
  const Scene& scene = *evaluated_scene.scene;
  const DebugDrawFlags& flags = scene.render_settings.debug_draw;
  const float frustum_height = draw_list.view.frustum_height_at_target;
  std::vector<DrawBatch>& batches = draw_list.batches;
  Mesh lines;
  for (const auto [index, object, evaluated] :
       std::views::zip(std::views::iota(0), scene.objects, evaluated_scene.objects)) {
    if (!evaluated.is_visible) continue;
    if (has_particle_spheres(scene, object)) {
      const vec4 color = scene.materials[object.material_indices[0]].base_color;
      DrawBatch batch = make_particle_batch(object, evaluated, color, frustum_height);
      batch.object_indices.resize(batch.instances.size(), index);
      if (!batch.instances.empty()) batches.push_back(std::move(batch));
    }
    if (flags.springs && object.body) {
      add_spring_lines(*object.body, evaluated.particle_positions, draw_list.view, lines);
    }
    if (flags.normals) add_normal_lines(object, evaluated, normal_length * frustum_height, lines);
  }
  if (!lines.lines.empty()) batches.push_back(make_unlit_batch(std::move(lines)));
  DrawBatch skeletons = make_skeleton_batch(evaluated_scene, joint_radius * frustum_height);
  if (!skeletons.instances.empty()) batches.push_back(std::move(skeletons));
  if (flags.axes) {
    batches.push_back(make_axes_batch(-scene.world_origin, axis_length * frustum_height));
  }
}

}  // namespace animate
