#include "core/geometry/normals.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/geometry/normals_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/base/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

// `indices` holds `vertex_count` (3 or 4) indices per face. A quad's normal is the normalized sum
// of the unit normals of (a,b,c) and (a,c,d). `positions` must be followed by one readable float.
void compute_face_normals(const int* indices, size_t vertex_count, const vec3* positions,
                          std::span<vec3> normals) {
  std::array<int, 4 * lane_count> last_indices{};
  for (size_t first = 0; first < normals.size(); first += lane_count) {
    const int* face_indices = indices + first * vertex_count;
    if (normals.size() - first < lane_count) {
      std::copy(face_indices, indices + normals.size() * vertex_count, last_indices.begin());
      face_indices = last_indices.data();
    }
    std::array<SimdVec3, 4> vertices;
    for (size_t corner = 0; corner < vertex_count; ++corner) {
      SimdFloat4 rows;
      for (size_t row = 0; row < 4; ++row) {
        rows[row] = load_row(float_tag, [&](size_t i) {
          return &positions[face_indices[(row + i) * vertex_count + corner]].x;
        });
      }
      const SimdFloat4 columns = transpose(rows);
      vertices[corner] = {columns[0], columns[1], columns[2]};
    }
    const SimdVec3 diagonal = vertices[2] - vertices[0];
    SimdVec3 normal = normalize_or_zero(cross(vertices[1] - vertices[0], diagonal));
    if (vertex_count == 4) {
      normal =
          normalize_or_zero(normal + normalize_or_zero(cross(diagonal, vertices[3] - vertices[0])));
    }
    store(normal, normals.subspan(first));
  }
}

void normalize_vectors(std::span<vec3> vectors) {
  for (size_t first = 0; first < vectors.size(); first += lane_count) {
    store(normalize_or_zero(load(vectors.subspan(first))), vectors.subspan(first));
  }
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(compute_face_normals);
HWY_EXPORT(normalize_vectors);

namespace {

// Maps each vertex to the first with the same canonical vertex and normal. Empty means the
// identity.
std::vector<int> make_normal_remap(const Mesh& mesh) {
  constexpr float cos_equal_normals = 0.9999F;
  constexpr int max_probe_count = 32;  // bounds the search at high-valence vertices
  std::vector<int> remap = mesh.position_remap;
  if (mesh.normals.empty()) return remap;
  // The distinct normals of a canonical vertex form a singly linked list.
  std::vector<int> next_vertices(remap.size(), -1);
  for (int vertex = 0; vertex < std::ssize(remap); ++vertex) {
    const vec3 normal = normalize_or_zero(mesh.normals[vertex]);
    int& match = remap[vertex];
    for (int probe_count = 0; match != vertex; ++probe_count) {
      if (dot(normal, normalize_or_zero(mesh.normals[match])) > cos_equal_normals) break;
      if (next_vertices[match] < 0 || probe_count == max_probe_count) next_vertices[match] = vertex;
      match = next_vertices[match];
    }
  }
  return remap;
}

}  // namespace

std::vector<vec3> compute_face_normals(const Mesh& mesh, std::span<const vec3> positions) {
  std::vector<vec3> normals(mesh.triangles.size() + mesh.quads.size());
  std::vector<vec3> padded_positions(positions.size() + 1);
  std::ranges::copy(positions, padded_positions.begin());
  const auto compute_range = [&](const auto& faces, size_t first) {
    if (faces.empty()) return;
    const auto kernel = HWY_DYNAMIC_DISPATCH(compute_face_normals);
    kernel(&faces[0][0], faces[0].length(), padded_positions.data(),
           {&normals[first], faces.size()});
  };
  compute_range(mesh.triangles, 0);
  compute_range(mesh.quads, mesh.triangles.size());
  return normals;
}

std::vector<vec3> compute_vertex_normals(const Mesh& mesh, std::span<const vec3> positions) {
  const std::vector<vec3> face_normals = compute_face_normals(mesh, positions);
  std::vector<vec3> normals(positions.size(), vec3(0));
  const std::vector<int> remap = make_normal_remap(mesh);
  auto face_normal = face_normals.begin();
  for_each_face(mesh, [&](std::span<const int> vertices) {
    for (const int vertex : vertices) {
      normals[remap.empty() ? vertex : remap[vertex]] += *face_normal;
    }
    ++face_normal;
  });
  for (size_t vertex = 0; vertex < remap.size(); ++vertex) normals[vertex] = normals[remap[vertex]];
  HWY_DYNAMIC_DISPATCH(normalize_vectors)(normals);
  return normals;
}

void make_flat_shaded(Mesh& mesh) {
  const std::vector<vec3> face_normals = compute_face_normals(mesh, mesh.positions);
  mesh.normals = compute_vertex_normals(mesh, mesh.positions);
  auto face_normal = face_normals.begin();
  for_each_face(mesh, [&](std::span<int> vertices) {
    for (int& vertex : vertices) {
      vertex = split_vertex(mesh, vertex);
      mesh.normals[vertex] = *face_normal;
    }
    ++face_normal;
  });
}

}  // namespace animate
#endif
