#pragma once

#include "core/geometry/mesh.hpp"

namespace animate {

inline constexpr float cos_crease_angle = 0.6F;  // 53 degrees

// The unit normal of each triangle, then of each quad, with the mesh's vertices at `positions`.
std::vector<vec3> compute_face_normals(const Mesh& mesh, std::span<const vec3> positions);

// For each vertex, the normalized, unweighted sum of the normals of the faces at its canonical
// vertex. Hard edges are preserved: vertices whose `mesh.normals` differ have separate sums.
std::vector<vec3> compute_vertex_normals(const Mesh& mesh, std::span<const vec3> positions);

// Splits the vertices of every face, and assigns them the face normal.
void make_flat_shaded(Mesh& mesh);

}  // namespace animate
