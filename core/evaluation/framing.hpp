#pragma once

#include "core/scene/scene.hpp"

namespace animate {

// Adds a camera whose view contains `points`, which are in render space, at every angle of a
// turntable, and returns its index.
int add_fitted_camera(std::span<const vec3> points, Scene& scene);

}  // namespace animate
