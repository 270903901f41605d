#pragma once

#include "core/scene/scene.hpp"

namespace animate {

// Limits the work spent on an animation before its first frame is rendered.
struct FrameBudget {
  double max_cost = 5e8;  // the unit is one evaluation of a spring or a particle
  int min_frame_count = 300;
};

// The number of leading frames that `budget` covers. It depends only on the scene.
int compute_frame_window(const Scene& scene, const FrameBudget& budget = {});

}  // namespace animate
