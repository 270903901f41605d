#include "core/evaluation/scene_bounds.hpp"

#include "core/base/error.hpp"
#include "core/evaluation/animated_bounds.hpp"
#include "core/evaluation/frame_window.hpp"

namespace animate {

SceneBounds estimate_scene_bounds(const Scene& scene) {
  SimulationCache simulation(scene);
  const auto measure_window = [&](int frame_count) {
    const Aabb bounds = compute_bounds(sample_extreme_points(scene, simulation, frame_count));
    return SceneBounds{{bounds.min + scene.world_origin, bounds.max + scene.world_origin},
                       has_simulation(scene) ? frame_count : scene.frame_count};
  };
  try {
    return measure_window(compute_frame_window(scene, {.max_cost = 2.5e8, .min_frame_count = 1}));
  } catch (const InputError&) {
    return measure_window(1);
  }
}

}  // namespace animate
