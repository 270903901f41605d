#pragma once

#include "core/image/image.hpp"

namespace animate {

struct ProjectedVertices {
  // Window x and y, NDC depth, and 1 if the vertex is clipped or its rounding error is too large.
  // Padded to a multiple of max_lane_count.
  std::vector<vec4> vertices;
  Rect bounds;  // of every sample that a primitive between them could cover
};

// Window positions are accurate to 1/256 of a sample, however a driver orders its arithmetic.
void project_vertices(std::span<const vec3> positions, const mat4& object_to_world,
                      const mat4& world_to_clip, ivec2 viewport_size, ProjectedVertices& result);

Rect compute_projected_bounds(std::span<const vec3> positions, const mat4& object_to_world,
                              const mat4& world_to_clip, ivec2 viewport_size);

}  // namespace animate
