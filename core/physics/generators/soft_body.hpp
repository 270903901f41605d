#pragma once

#include "core/physics/generators/generators.hpp"

namespace animate {

// Voxelizes a closed mesh into a spring lattice with face diagonals, and attaches each vertex to
// the eight nodes of its cell. Particle i is vertex i; the non-colliding lattice nodes follow.
// `resolution` is the cell count along the longest axis, or 0 to derive it from the vertex count.
// Throws UnlocatedInputError for a mesh without faces.
MassSpringSystem make_soft_body(const Mesh& mesh, int resolution, const SpringMaterial& material);

}  // namespace animate
