#pragma once

#include "core/scene/scene.hpp"

namespace animate {

struct SceneBounds {
  Aabb world_bounds;
  int simulated_frame_count = 0;  // the leading frames in which simulated objects are measured
};

// The bounds that automatic framing uses, with a smaller budget for simulation. If the simulation
// diverges, only its initial state counts.
SceneBounds estimate_scene_bounds(const Scene& scene);

}  // namespace animate
