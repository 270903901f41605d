#include "core/evaluation/frame_window.hpp"

#include <algorithm>

namespace animate {

int compute_frame_window(const Scene& scene, const FrameBudget& budget) {
  constexpr double max_window = 10'000;
  constexpr double node_cost = 100;
  constexpr double vertex_cost = 20;
  constexpr size_t stage_overhead = 512;
  double frame_cost = node_cost * static_cast<double>(scene.nodes.size() + 1);
  for (const SceneObject& object : scene.objects) {
    if (!object.is_deformable()) continue;
    frame_cost += vertex_cost * static_cast<double>(object.mesh->positions.size());
    if (!object.body) continue;
    const MassSpringSystem& body = *object.body;
    frame_cost +=
        static_cast<double>(body.positions.size() + body.springs.size() + stage_overhead) *
        body.settings.substep_count * get_tableau(body.settings.integrator).stage_count;
  }
  const double window =
      std::clamp<double>(budget.max_cost / frame_cost, budget.min_frame_count, max_window);
  return std::min(scene.frame_count, static_cast<int>(window));
}

}  // namespace animate
