#pragma once

#include "core/evaluation/scene_simulator.hpp"

namespace animate {

enum class Arithmetic : uint8_t { float32, float32_fma, float64 };

// Simulates as an independent correct program would: with plain scalar code, and with the springs
// in an order shuffled by `seed`. The scene must outlive the result.
SceneSimulator make_scalar_simulator(const Scene& scene, Arithmetic arithmetic, unsigned seed);

}  // namespace animate
