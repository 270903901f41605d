#pragma once

#include "core/evaluation/evaluate_scene.hpp"

namespace animate {

inline EvaluatedScene evaluate_scene_at_frame(const Scene& scene, int frame) {
  return evaluate_scene(scene, SceneSimulator(scene).simulate_to_frame(frame),
                        EvaluationMode::render);
}

}  // namespace animate
