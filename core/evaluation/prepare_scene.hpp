#pragma once

#include "core/evaluation/drawn_geometry.hpp"
#include "core/evaluation/simulation_cache.hpp"

namespace animate {

// A horizontal disc that fades into the background, in render space.
struct GroundPlane {
  vec3 center{0};
  float radius = 1;
  vec3 color{1};
  float shadow_strength = 0;
  Aabb caster_bounds;  // over the whole animation
};

// A scene with everything resolved that depends on where its objects move.
struct PreparedScene : Scene {
  int camera_index = 0;
  float target_distance = 1;          // of that camera, unless its look_at is animated
  std::optional<Aabb> framed_bounds;  // what an automatic camera was fitted to, in world space
  std::optional<GroundPlane> ground_plane;
  std::shared_ptr<const MeshBounds> mesh_bounds;
  // Of the scene as it was prepared, with the frames that preparing it simulated.
  std::shared_ptr<SimulationCache> simulation;
};

// For a scene in which no frame shows anything; `reject` throws InputError with the cause.
enum class BlankScenePolicy : uint8_t { reject, allow };

// Frames the scene if it has no camera, positions the ground, and scales photometric lights. The
// result depends on the whole animation, and not on the frames that will be rendered.
PreparedScene prepare_scene(Scene source, BlankScenePolicy policy = BlankScenePolicy::reject);

}  // namespace animate
