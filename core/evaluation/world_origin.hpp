#pragma once

#include "core/evaluation/drawn_geometry.hpp"

namespace animate {

// A point among the content that the camera sees, if float32 world coordinates are too coarse for
// that content; otherwise zero.
vec3 choose_world_origin(const Scene& scene, const MeshBounds& mesh_bounds);

}  // namespace animate
