#pragma once

#include "core/geometry/mesh.hpp"

namespace animate {

// All primitives are centered on the origin, have normals and texture coordinates, and have
// counterclockwise front faces.

// In the xy plane, facing +z. Vertices run row by row from the top left.
Mesh make_grid(ivec2 cell_counts, vec2 size);

// Each face is a separate grid, so the edges are sharp.
Mesh make_box(vec3 size, int divisions);

// A UV sphere of radius 1, with its poles on the z axis and column_count / 2 rows.
Mesh make_sphere(int column_count);

}  // namespace animate
