#pragma once

#include "core/evaluation/simulation_cache.hpp"

namespace animate {

// Points in render space whose convex hull approximates everything that the animation shows: 26 for
// each of up to 600 evenly spaced frames. Simulated objects count in the first `window_frame_count`
// frames, which `simulation` records. Quad surfaces count only if there is nothing else.
std::vector<vec3> sample_extreme_points(const Scene& scene, SimulationCache& simulation,
                                        int window_frame_count);

}  // namespace animate
