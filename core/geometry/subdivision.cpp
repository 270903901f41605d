#include "core/geometry/subdivision.hpp"

#include <array>

#include "core/base/exact_math.hpp"
#include "core/base/limits.hpp"
#include "core/geometry/hard_edges.hpp"
#include "core/geometry/normals.hpp"

namespace animate {
namespace {

// Appends the average of `vertices` and returns its index.
int add_average_vertex(Mesh& mesh, std::span<const int> vertices) {
  const auto append_average = [&](auto& values) {
    if (values.empty()) return;
    auto sum = values[vertices[0]];
    for (const int vertex : vertices.subspan(1)) sum += values[vertex];
    values.push_back(sum / static_cast<float>(vertices.size()));
  };
  const auto index = static_cast<int>(mesh.positions.size());
  for_each_attribute(mesh, append_average);
  if (!mesh.position_remap.empty()) mesh.position_remap.push_back(index);
  return index;
}

int add_midpoint(Mesh& mesh, int a, int b) {
  return add_average_vertex(mesh, std::array{a, b});
}

// One midpoint per edge. The two edges of an attribute seam get separate midpoints with the same
// canonical vertex.
class EdgeMidpointCache {
 public:
  explicit EdgeMidpointCache(Mesh& mesh)
      : mesh_(mesh), edges_(mesh.positions.size()), canonical_edges_(mesh.position_remap.size()) {}

  int get_or_add_midpoint(int a, int b) {
    const size_t edge = edges_.insert_edge(a, b);
    if (edge < midpoints_.size()) return midpoints_[edge];
    const int vertex = midpoints_.emplace_back(add_midpoint(mesh_, a, b));
    if (mesh_.position_remap.empty()) return vertex;
    const size_t canonical_edge =
        canonical_edges_.insert_edge(mesh_.position_remap[a], mesh_.position_remap[b]);
    if (canonical_edge == canonical_midpoints_.size()) canonical_midpoints_.push_back(vertex);
    mesh_.position_remap[vertex] = canonical_midpoints_[canonical_edge];
    return vertex;
  }

 private:
  Mesh& mesh_;
  EdgeMap edges_;
  EdgeMap canonical_edges_;
  std::vector<int> midpoints_;
  std::vector<int> canonical_midpoints_;
};

void subdivide_linear(Mesh& mesh) {
  std::vector<ivec4> quads;
  quads.reserve(3 * mesh.triangles.size() + 4 * mesh.quads.size());
  EdgeMidpointCache midpoints(mesh);
  for_each_face(mesh, [&](std::span<const int> vertex_indices) {
    const size_t vertex_count = vertex_indices.size();
    std::array<int, 4> edge_midpoints{};
    for (size_t i = 0; i < vertex_count; ++i) {
      edge_midpoints[i] =
          midpoints.get_or_add_midpoint(vertex_indices[i], vertex_indices[(i + 1) % vertex_count]);
    }
    const int center = add_average_vertex(mesh, vertex_indices);
    for (size_t i = 0; i < vertex_count; ++i) {
      quads.emplace_back(vertex_indices[i], edge_midpoints[i], center,
                         edge_midpoints[(i + vertex_count - 1) % vertex_count]);
    }
  });
  std::vector<int> materials;
  for (const int material : mesh.triangle_material_indices) {
    materials.insert(materials.end(), 3, material);
  }
  for (const int material : mesh.quad_material_indices) {
    materials.insert(materials.end(), 4, material);
  }
  mesh.triangles.clear();
  mesh.triangle_material_indices.clear();
  mesh.quads = std::move(quads);
  mesh.quad_material_indices = std::move(materials);
}

// Moves each vertex toward the mean centroid of its quads, by 4 / valence of the offset.
void apply_catmull_clark_averaging(Mesh& mesh) {
  std::vector<vec4> sums(mesh.positions.size(), vec4(0));  // w counts the quads
  for (const ivec4 quad : mesh.quads) {
    vec3 centroid(0);
    for (int i = 0; i < 4; ++i) centroid += mesh.positions[quad[i]] / 4.F;
    for (int i = 0; i < 4; ++i) sums[mesh.get_canonical_vertex(quad[i])] += vec4(centroid, 1);
  }
  for (int vertex = 0; vertex < static_cast<int>(sums.size()); ++vertex) {
    const vec4 sum = sums[mesh.get_canonical_vertex(vertex)];
    vec3& position = mesh.positions[vertex];
    if (sum.w > 0) position += (vec3(sum) / sum.w - position) * 4.F / sum.w;
  }
}

void subdivide_beziers(Mesh& mesh) {
  std::vector<ivec4> segments;
  segments.reserve(2 * mesh.bezier_segments.size());
  for (const ivec4 segment : mesh.bezier_segments) {
    const int p01 = add_midpoint(mesh, segment[0], segment[1]);
    const int p12 = add_midpoint(mesh, segment[1], segment[2]);
    const int p23 = add_midpoint(mesh, segment[2], segment[3]);
    const int p012 = add_midpoint(mesh, p01, p12);
    const int p123 = add_midpoint(mesh, p12, p23);
    const int p0123 = add_midpoint(mesh, p012, p123);
    segments.emplace_back(segment[0], p01, p012, p0123);
    segments.emplace_back(p0123, p123, p23, segment[3]);
  }
  mesh.bezier_segments = std::move(segments);
}

void convert_beziers_to_lines(Mesh& mesh, bool keep_normals) {
  const size_t first_line = mesh.lines.size();
  for (const ivec4 segment : mesh.bezier_segments) {
    for (int i = 0; i < 3; ++i) mesh.lines.emplace_back(segment[i], segment[i + 1]);
  }
  mesh.bezier_segments.clear();
  if (keep_normals || first_line == mesh.lines.size()) return;
  std::vector<vec3> tangents(mesh.positions.size(), vec3(0));
  for (const ivec2 line : std::span(mesh.lines).subspan(first_line)) {
    const vec3 direction = normalize_or_zero(mesh.positions[line[1]] - mesh.positions[line[0]]);
    for (int i = 0; i < 2; ++i) tangents[line[i]] += direction;
  }
  for (size_t vertex = 0; vertex < tangents.size(); ++vertex) {
    if (tangents[vertex] != vec3(0)) mesh.normals[vertex] = normalize_or_zero(tangents[vertex]);
  }
}

}  // namespace

void check_subdivided_size(const Mesh& mesh, const SubdivisionSettings& subdivision) {
  const int level_count = subdivision.catmull_clark_levels;
  const auto face_count = static_cast<double>(mesh.triangles.size() + mesh.quads.size());
  if (level_count > 0) {
    limits::max_vertex_count.check_value(face_count * exact::pow(4, level_count) *
                                         (subdivision.smooth ? 1 : 5));
  }
  limits::max_vertex_count.check_value(6.0 * static_cast<double>(mesh.bezier_segments.size()) *
                                       exact::pow(2, subdivision.bezier_levels));
}

Mesh subdivide_mesh(Mesh mesh, const SubdivisionSettings& subdivision) {
  check_subdivided_size(mesh, subdivision);
  const int level_count = mesh.has_faces() ? subdivision.catmull_clark_levels : 0;
  const bool keep_curve_normals = !mesh.normals.empty() && subdivision.bezier_levels == 0;
  const bool has_doubled_faces = level_count > 0 && count_doubled_faces(mesh) > 0;
  if (level_count > 0) {
    mesh.normals.clear();
    mesh.split_vertex_count = 0;
    mesh.normal_mode = NormalMode::smooth;
  }
  for (int level = 0; level < level_count; ++level) {
    subdivide_linear(mesh);
    apply_catmull_clark_averaging(mesh);
  }
  if (level_count > 0 && !subdivision.smooth) make_flat_shaded(mesh);
  // The normals of a doubled face would cancel at shared vertices.
  if (has_doubled_faces && subdivision.smooth) {
    generate_missing_normals(mesh, std::vector(mesh.quads.size(), 1));
  }
  if (mesh.normals.empty() && mesh.normal_mode == NormalMode::smooth) {
    mesh.normals = compute_vertex_normals(mesh, mesh.positions);
  }
  if (mesh.bezier_segments.empty()) return mesh;

  mesh.split_vertex_count = 0;
  for (int level = 0; level < subdivision.bezier_levels; ++level) subdivide_beziers(mesh);
  convert_beziers_to_lines(mesh, keep_curve_normals || mesh.normals.empty());
  return mesh;
}

}  // namespace animate
