#pragma once

#include "core/geometry/mesh.hpp"

namespace animate {

// Averages the normals of faces that meet at a position within the crease angle. Faces must not
// share vertices.
std::vector<vec3> compute_crease_angle_normals(const Mesh& mesh);

}  // namespace animate
