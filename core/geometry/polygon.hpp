#pragma once

#include "core/geometry/mesh.hpp"

namespace animate {

// Adds a face of three or more vertices, which may be concave. Concave quads and larger polygons
// are triangulated.
void add_polygon(Mesh& mesh, std::span<const int> vertex_indices);

}  // namespace animate
