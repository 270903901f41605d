#pragma once

#include <inplace_vector>

#include "core/raster/primitive.hpp"

namespace animate::raster {

struct PolygonVertex {
  vec4 window;   // as in WindowTriangle
  vec2 weights;  // of the element's second and third vertex
};

// Convex, and within the guard band.
using WindowPolygon = std::inplace_vector<PolygonVertex, 16>;

// The vertices of one instance.
struct ProjectedMesh {
  std::span<const vec3> positions;
  mat4 object_to_clip{1};
  // A vertex outside the guard band or the depth range has only a w, which is not positive.
  const vec4* window_vertices = nullptr;
};

// The area that a point, a line or a triangle covers. It is empty if a vertex is not finite.
WindowPolygon clip_element(const ProjectedMesh& mesh, std::span<const int> indices,
                           const ViewportState& viewport);

}  // namespace animate::raster
