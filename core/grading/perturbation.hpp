#pragma once

#include "core/evaluation/scene_simulator.hpp"

namespace animate {

inline constexpr int perturbed_run_count = 8;

// Returns a simulator of the same physics with other rounding errors, as another correct program
// has. The result is a function of `seed`. The scene must outlive it.
SceneSimulator make_perturbed_simulator(const Scene& scene, unsigned seed);

}  // namespace animate
