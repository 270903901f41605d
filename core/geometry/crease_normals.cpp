#include "core/geometry/crease_normals.hpp"

#include <array>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/geometry/equal_positions.hpp"
#include "core/geometry/normals.hpp"

namespace animate {

std::vector<vec3> compute_crease_angle_normals(const Mesh& mesh) {
  std::vector<vec3> normals = compute_vertex_normals(mesh, mesh.positions);
  const std::vector<int> first_vertices = find_first_equal_positions(mesh.positions);
  // The vertices at one position form a singly linked list, in ascending order.
  std::vector<int> next_vertices(normals.size(), -1);
  for (int vertex = static_cast<int>(normals.size()) - 1; vertex >= 0; --vertex) {
    const int first = first_vertices[vertex];
    if (first != vertex) next_vertices[vertex] = std::exchange(next_vertices[first], vertex);
  }
  parallel_for_range(normals.size(), 1 << 16, [&](size_t begin, size_t end) {
    constexpr size_t max_vertex_valence = 256;  // bounds the quadratic work
    std::array<int, max_vertex_valence> vertices{};
    std::array<vec3, max_vertex_valence> face_normals{};
    for (auto first = static_cast<int>(begin); first < static_cast<int>(end); ++first) {
      for (int vertex = first_vertices[first] == first ? first : -1; vertex >= 0;) {
        size_t count = 0;
        for (; vertex >= 0 && count < max_vertex_valence; vertex = next_vertices[vertex]) {
          vertices[count] = vertex;
          face_normals[count++] = normals[vertex];
        }
        for (size_t i = 0; i < count; ++i) {
          vec3 sum(0);
          for (const vec3 other : std::span(face_normals).first(count)) {
            if (dot(face_normals[i], other) > cos_crease_angle) sum += other;
          }
          normals[vertices[i]] = normalize_or_zero(sum);
        }
      }
    }
  });
  return normals;
}

}  // namespace animate
