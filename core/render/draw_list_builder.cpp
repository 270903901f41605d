#include "core/render/draw_list_builder.hpp"

#include "core/render/backdrop.hpp"
#include "core/render/debug_draw.hpp"

namespace animate {
namespace {

bool can_instance(const DrawBatch& batch, const SceneObject& object,
                  const EvaluatedObject& evaluated, const Material& material) {
  return batch.mesh == evaluated.mesh && !object.is_deformable() &&
         batch.positions.data() == evaluated.mesh->positions.data() && !batch.skin_binding &&
         batch.is_static == evaluated.is_static &&
         batch.has_flipped_winding == evaluated.has_flipped_winding &&
         batch.materials.size() == 1 && object.material_indices.size() == 1 &&
         !batch.has_alpha_blending() &&
         (batch.materials[0] == &material || batch.materials[0]->params == material.params);
}

void add_object(const EvaluatedScene& evaluated_scene, int object_index,
                std::vector<DrawBatch>& batches) {
  const SceneObject& object = evaluated_scene.scene->objects[object_index];
  const EvaluatedObject& evaluated = evaluated_scene.objects[object_index];
  const RenderSettings& settings = evaluated_scene.scene->render_settings;
  const Mesh& mesh = *evaluated.mesh;
  const bool has_points =
      !mesh.points.empty() && !has_particle_spheres(*evaluated_scene.scene, object);
  if (!mesh.has_faces() && mesh.lines.empty() && !has_points) return;

  const Material& material = evaluated_scene.get_material(object.material_indices[0]);
  // Instancing changes rounding, so it must not depend on whether an object in between is visible.
  if (!batches.empty() && batches.back().object_indices.back() + 1 == object_index &&
      can_instance(batches.back(), object, evaluated, material)) {
    DrawBatch& batch = batches.back();
    batch.base_color = vec4(1);
    batch.instances[0].color = batch.materials[0]->base_color;
    batch.instances.emplace_back(evaluated.object_to_world, material.base_color);
    batch.object_indices.push_back(object_index);
    return;
  }
  DrawBatch& batch = batches.emplace_back(
      DrawBatch{.mesh = evaluated.mesh,
                .positions = evaluated.get_local_positions(),
                .normals = evaluated.get_local_normals(),
                .tangents = evaluated.get_local_tangents(),
                .skin_binding = evaluated.joint_palette.empty() ? nullptr : object.skin_binding,
                .joint_palette = evaluated.joint_palette,
                .instances = {{evaluated.object_to_world, vec4(1)}},
                .object_indices = {object_index},
                .has_flipped_winding = evaluated.has_flipped_winding,
                .is_wireframe = settings.wireframe,
                .is_two_sided = settings.two_sided,
                .is_static = evaluated.is_static});
  for (const int index : object.material_indices) {
    batch.materials.push_back(&evaluated_scene.get_material(index));
  }
}

}  // namespace

DrawList build_draw_list(const PreparedScene& scene, const EvaluatedScene& evaluated_scene) {
  const int frame = evaluated_scene.frame;
  DrawList draw_list{&scene, evaluate_camera(scene, evaluated_scene)};
  draw_list.lights =
      evaluate_lights(scene, evaluated_scene.node_matrices, draw_list.view.camera_to_world, frame);
  for (int index = 0; index < std::ssize(scene.objects); ++index) {
    if (evaluated_scene.objects[index].is_visible) {
      add_object(evaluated_scene, index, draw_list.batches);
    }
  }
  add_debug_geometry(evaluated_scene, draw_list);
  if (scene.ground_plane) draw_list.ground = make_ground_batch(*scene.ground_plane);
  if (scene.environment && scene.environment->is_visible && !scene.render_settings.transparent) {
    draw_list.background = make_background_batch(draw_list.view);
  }
  return draw_list;
}

}  // namespace animate
