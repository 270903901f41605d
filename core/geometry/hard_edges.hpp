#pragma once

#include <span>

#include "core/geometry/mesh.hpp"

namespace animate {

// Adjacent faces with the same positive smoothing group are smooth at any angle.
inline constexpr int flat_smoothing_group = 0;
inline constexpr int automatic_smoothing_group = -1;  // hard edges are inferred from the shape

// Computes the normals that are absent or zero, and splits their vertices along hard edges.
// `smoothing_groups` has one element per triangle, then per quad; empty means automatic.
void generate_missing_normals(Mesh& mesh, std::span<const int> smoothing_groups = {});

// The number of faces that the mesh also contains with the opposite winding.
size_t count_doubled_faces(const Mesh& mesh);

}  // namespace animate
