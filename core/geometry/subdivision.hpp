#pragma once

#include "core/geometry/mesh.hpp"

namespace animate {

struct SubdivisionSettings {
  int catmull_clark_levels = 0;
  bool smooth = false;  // false gives flat shading
  int bezier_levels = 0;

  bool is_enabled() const { return catmull_clark_levels > 0 || bezier_levels > 0; }
};

// Throws UnlocatedInputError if the subdivided mesh would exceed the vertex limit.
void check_subdivided_size(const Mesh& mesh, const SubdivisionSettings& subdivision);

// Applies Catmull-Clark subdivision to faces, and de Casteljau subdivision to Bezier segments,
// which become lines. The result's vertices, other than split ones, are ordered independently of
// the positions. Throws as check_subdivided_size does.
Mesh subdivide_mesh(Mesh mesh, const SubdivisionSettings& subdivision);

}  // namespace animate
