#include "core/geometry/polygon.hpp"

#include <algorithm>

namespace animate {
namespace {

// Ear clipping: repeatedly removes a convex vertex whose triangle contains no other vertex.
void clip_ears(Mesh& mesh, std::vector<int> ring) {
  const auto get_position = [&](int vertex) { return dvec3(mesh.positions[vertex]); };
  dvec3 normal(0);
  for (size_t i = 2; i < ring.size(); ++i) {
    normal += cross(get_position(ring[i - 1]) - get_position(ring[0]),
                    get_position(ring[i]) - get_position(ring[0]));
  }
  const auto compute_signed_area = [&](int a, int b, int c) {
    return dot(normal, cross(get_position(b) - get_position(a), get_position(c) - get_position(a)));
  };
  const auto is_ear = [&](int a, int b, int c) {
    return compute_signed_area(a, b, c) > 0 && std::ranges::none_of(ring, [&](int other) {
             const bool is_ear_vertex = get_position(other) == get_position(a) ||
                                        get_position(other) == get_position(b) ||
                                        get_position(other) == get_position(c);
             return !is_ear_vertex && compute_signed_area(a, b, other) >= 0 &&
                    compute_signed_area(b, c, other) >= 0 && compute_signed_area(c, a, other) >= 0;
           });
  };
  // A self-intersecting polygon may have no ear; once the attempts run out, any vertex is clipped.
  size_t remaining_attempts = 8 * ring.size();
  for (size_t i = 0; ring.size() >= 3; i = (i + 1) % ring.size()) {
    const ivec3 ear(ring[(i + ring.size() - 1) % ring.size()], ring[i],
                    ring[(i + 1) % ring.size()]);
    if (ring.size() > 3 && remaining_attempts > 0 && !is_ear(ear[0], ear[1], ear[2])) {
      --remaining_attempts;
      continue;
    }
    mesh.triangles.push_back(ear);
    ring.erase(ring.begin() + static_cast<ptrdiff_t>(i));
  }
}

}  // namespace

void add_polygon(Mesh& mesh, std::span<const int> vertex_indices) {
  // A quad is triangulated along one diagonal and its normal is computed along the other, so both
  // must be interior. A non-planar quad remains a quad, for subdivision.
  const auto is_diagonal_exterior = [&](int start) {
    const auto get_offset = [&](int step) {
      return mesh.positions[vertex_indices[(start + step) % 4]] -
             mesh.positions[vertex_indices[start]];
    };
    return dot(normalize_or_zero(cross(get_offset(2), get_offset(1))),
               normalize_or_zero(cross(get_offset(2), get_offset(3)))) > 0.9F;
  };
  if (vertex_indices.size() == 3) {
    mesh.triangles.emplace_back(vertex_indices[0], vertex_indices[1], vertex_indices[2]);
  } else if (vertex_indices.size() == 4 && !is_diagonal_exterior(0) && !is_diagonal_exterior(1)) {
    mesh.quads.emplace_back(vertex_indices[0], vertex_indices[1], vertex_indices[2],
                            vertex_indices[3]);
  } else {
    clip_ears(mesh, {vertex_indices.begin(), vertex_indices.end()});
  }
}

}  // namespace animate
