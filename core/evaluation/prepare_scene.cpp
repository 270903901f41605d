#include "core/evaluation/prepare_scene.hpp"

#include "core/base/error.hpp"
#include "core/evaluation/animated_bounds.hpp"
#include "core/evaluation/auto_exposure.hpp"
#include "core/evaluation/frame_window.hpp"
#include "core/evaluation/framing.hpp"
#include "core/evaluation/visibility.hpp"
#include "core/evaluation/world_origin.hpp"

namespace animate {
namespace {

GroundPlane make_ground_plane(const GroundSettings& settings, const Aabb& bounds,
                              const Scene& scene) {
  const vec3 background = scene.background;
  const float diagonal = length(bounds.size());
  vec3 center = bounds.center();
  center.y = settings.height ? *settings.height - scene.world_origin.y
                             : center.y - bounds.size().y / 2 - 0.001F * diagonal;
  const vec3 default_color =
      max_component(background) < 0.6F ? background + 0.22F : background * 0.92F;
  return {center, 1.3F * diagonal, settings.color.value_or(default_color), settings.shadow_strength,
          bounds};
}

float compute_distance_to_center(const Scene& scene, const Camera& camera, const Aabb& bounds) {
  const vec3 eye = compute_node_to_world(
      scene, evaluate_node_matrices(scene, 0, scene.world_origin), camera.node_index)[3];
  const float to_center = distance(eye, bounds.center());
  return to_center > 0 ? to_center : 1;
}

}  // namespace

PreparedScene prepare_scene(Scene source, BlankScenePolicy policy) {
  PreparedScene scene{std::move(source)};
  scene.simulation = std::make_shared<SimulationCache>(scene);
  scene.mesh_bounds = std::make_shared<MeshBounds>(compute_mesh_bounds(scene));
  scene.world_origin = choose_world_origin(scene, *scene.mesh_bounds);
  const bool is_photometric = !scene.lights.empty() && scene.lights[0].is_photometric;
  const std::optional<int> requested = scene.requested_camera_index;
  const bool needs_bounds =
      !requested || !scene.cameras[*requested].target_distance || scene.ground || is_photometric;
  const std::vector<vec3> points =
      needs_bounds ? sample_extreme_points(scene, *scene.simulation, compute_frame_window(scene))
                   : std::vector<vec3>();
  const Aabb bounds = compute_bounds(points);
  if (!std::isfinite(length(bounds.size()))) {
    throw InputError(scene.file, "its coordinates are too large to frame in float32");
  }
  scene.camera_index = requested ? *requested : add_fitted_camera(points, scene);
  if (!requested) {
    scene.framed_bounds = {bounds.min + scene.world_origin, bounds.max + scene.world_origin};
  }
  Camera& camera = scene.cameras[scene.camera_index];
  camera.is_orthographic = scene.camera_overrides.is_orthographic.value_or(camera.is_orthographic);
  scene.target_distance = camera.target_distance
                              ? *camera.target_distance
                              : compute_distance_to_center(scene, camera, bounds);
  if (scene.ground) scene.ground_plane = make_ground_plane(*scene.ground, bounds, scene);
  if (is_photometric) scale_photometric_lights(bounds, scene);
  if (policy == BlankScenePolicy::reject) check_visibility(scene);
  return scene;
}

}  // namespace animate
