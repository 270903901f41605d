#include "core/geometry/hard_edges.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>
#include <vector>

#include "core/geometry/normals.hpp"

namespace animate {
namespace {

// Union-find with path halving. A set's representative is its minimum element.
class DisjointSets {
 public:
  explicit DisjointSets(size_t element_count) : parents_(element_count) {
    std::ranges::iota(parents_, 0);
  }
  int find_root(int element) {
    while (parents_[element] != element) element = parents_[element] = parents_[parents_[element]];
    return element;
  }
  void merge_sets(int a, int b) {
    const int root_a = find_root(a);
    const int root_b = find_root(b);
    parents_[std::max(root_a, root_b)] = std::min(root_a, root_b);
  }
  // Indexed by representative.
  std::vector<int> compute_set_sizes() {
    std::vector<int> sizes(parents_.size());
    for (int element = 0; element < std::ssize(parents_); ++element) ++sizes[find_root(element)];
    return sizes;
  }

 private:
  std::vector<int> parents_;
};

// A face's corners are numbered consecutively, triangles first. A corner also identifies the
// half-edge that starts at it.
class CornerTable {
 public:
  explicit CornerTable(const Mesh& mesh)
      : triangle_count_(static_cast<int>(mesh.triangles.size())),
        vertex_offsets_(mesh.positions.size() + 2) {
    vertices_.reserve(3 * mesh.triangles.size() + 4 * mesh.quads.size());
    for_each_face(mesh, [&](std::span<const int> face) {
      for (const int vertex : face) vertices_.push_back(mesh.get_canonical_vertex(vertex));
    });
    // Counting sort by vertex.
    for (const int vertex : vertices_) ++vertex_offsets_[vertex + 2];
    std::partial_sum(vertex_offsets_.begin(), vertex_offsets_.end(), vertex_offsets_.begin());
    half_edges_.resize(vertices_.size());
    for (int corner = 0; corner < get_corner_count(); ++corner) {
      half_edges_[vertex_offsets_[vertices_[corner] + 1]++] = {vertices_[get_next(corner)], corner};
    }
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      std::sort(half_edges_.begin() + vertex_offsets_[vertex],
                half_edges_.begin() + vertex_offsets_[vertex + 1]);
    }
  }

  int get_corner_count() const { return static_cast<int>(vertices_.size()); }
  int get_vertex(int corner) const { return vertices_[corner]; }
  int get_face(int corner) const {
    const int quad_corner = corner - 3 * triangle_count_;
    return quad_corner < 0 ? corner / 3 : triangle_count_ + quad_corner / 4;
  }
  int get_next(int corner) const {
    const int quad_corner = corner - 3 * triangle_count_;
    if (quad_corner < 0) return corner % 3 == 2 ? corner - 2 : corner + 1;
    return quad_corner % 4 == 3 ? corner - 3 : corner + 1;
  }
  // The half-edges along the same edge as `corner`, in the opposite direction.
  auto get_opposite_corners(int corner) const {
    constexpr int max_opposite_count = 8;  // bounds the quadratic work at non-manifold edges
    const int end_vertex = vertices_[get_next(corner)];
    return std::ranges::equal_range(half_edges_.begin() + vertex_offsets_[end_vertex],
                                    half_edges_.begin() + vertex_offsets_[end_vertex + 1],
                                    vertices_[corner], {}, &HalfEdge::first) |
           std::views::take(max_opposite_count) | std::views::values;
  }

 private:
  using HalfEdge = std::pair<int, int>;  // end vertex, corner

  int triangle_count_;
  std::vector<int> vertices_;  // canonical, one per corner
  std::vector<int> vertex_offsets_;
  std::vector<HalfEdge> half_edges_;  // sorted by start vertex, then end vertex
};

// Calls visit(corner, opposite_corner, cosine) once per pair of adjacent faces. Skips degenerate
// faces, and the two sides of a doubled face.
template <class Visitor>
void for_each_adjacent_pair(const CornerTable& corners, std::span<const vec3> face_normals,
                            const Visitor& visit) {
  constexpr float cos_opposite = -0.999F;
  for (int corner = 0; corner < corners.get_corner_count(); ++corner) {
    if (corners.get_vertex(corner) >= corners.get_vertex(corners.get_next(corner))) continue;
    const vec3 normal = face_normals[corners.get_face(corner)];
    for (const int opposite : corners.get_opposite_corners(corner)) {
      const vec3 other_normal = face_normals[corners.get_face(opposite)];
      const float cosine = dot(normal, other_normal);
      if (cosine > cos_opposite && normal != vec3(0) && other_normal != vec3(0)) {
        visit(corner, opposite, cosine);
      }
    }
  }
}

// An angle threshold alone would facet a noisy or decimated scan. A sharp edge is therefore hard
// only if it borders a planar polygon, or separates two smooth regions neither of which is noise.
class HardEdgeClassifier {
 public:
  HardEdgeClassifier(const Mesh& mesh, const CornerTable& corners,
                     std::span<const vec3> face_normals)
      : is_planar_(face_normals.size()),
        regions_(face_normals.size()),
        is_noise_(face_normals.size()) {
    for (size_t face = mesh.triangles.size(); const ivec4 quad : mesh.quads) {
      const auto get_edge = [&](int end) {
        return mesh.positions[quad[end]] - mesh.positions[quad[0]];
      };
      is_planar_[face++] = dot(normalize_or_zero(cross(get_edge(1), get_edge(2))),
                               normalize_or_zero(cross(get_edge(2), get_edge(3)))) > cos_coplanar;
    }
    DisjointSets components(face_normals.size());
    for_each_adjacent_pair(corners, face_normals, [&](int corner, int opposite, float cosine) {
      const int a = corners.get_face(corner);
      const int b = corners.get_face(opposite);
      if (cosine > cos_coplanar) is_planar_[a] = is_planar_[b] = true;
      if (cosine > cos_crease_angle) regions_.merge_sets(a, b);
      components.merge_sets(a, b);
    });
    const std::vector<int> region_sizes = regions_.compute_set_sizes();
    const std::vector<int> component_sizes = components.compute_set_sizes();
    for (int face = 0; face < std::ssize(face_normals); ++face) {
      const int size = region_sizes[regions_.find_root(face)];
      is_noise_[face] = size <= max_noise_face_count &&
                        component_sizes[components.find_root(face)] >= min_noise_size_ratio * size;
    }
  }

  bool is_hard_edge(int face_a, int face_b, float cosine) {
    if (is_planar_[face_a] && is_planar_[face_b]) return cosine < cos_chamfer_angle;
    if (cosine > cos_crease_angle) return false;
    if (regions_.find_root(face_a) == regions_.find_root(face_b)) return false;
    return is_planar_[face_a] || is_planar_[face_b] || (!is_noise_[face_a] && !is_noise_[face_b]);
  }

 private:
  static constexpr float cos_coplanar = 0.999998F;   // 0.1 degrees
  static constexpr float cos_chamfer_angle = 0.75F;  // 41 degrees
  static constexpr int max_noise_face_count = 16;
  static constexpr int min_noise_size_ratio = 32;

  std::vector<bool> is_planar_;
  DisjointSets regions_;
  std::vector<bool> is_noise_;  // the face's region is a small part of its connected component
};

// Partitions the corners into fans: the corners at one vertex that share a normal.
DisjointSets find_smooth_fans(const Mesh& mesh, std::span<const vec3> face_normals,
                              std::span<const int> smoothing_groups) {
  const CornerTable corners(mesh);
  HardEdgeClassifier classifier(mesh, corners, face_normals);
  const auto get_group = [&](int face) {
    return smoothing_groups.empty() ? automatic_smoothing_group : smoothing_groups[face];
  };
  DisjointSets fans(corners.get_corner_count());
  for_each_adjacent_pair(corners, face_normals, [&](int corner, int opposite, float cosine) {
    const int a = corners.get_face(corner);
    const int b = corners.get_face(opposite);
    const int group = get_group(a);
    if (group != get_group(b) || group == flat_smoothing_group) return;
    if (group == automatic_smoothing_group && classifier.is_hard_edge(a, b, cosine)) return;
    fans.merge_sets(corner, corners.get_next(opposite));
    fans.merge_sets(opposite, corners.get_next(corner));
  });
  return fans;
}

}  // namespace

void generate_missing_normals(Mesh& mesh, std::span<const int> smoothing_groups) {
  mesh.normals.resize(mesh.positions.size(), vec3(0));
  bool has_missing_normal = false;
  for_each_face(mesh, [&](std::span<const int> face) {
    for (const int vertex : face) has_missing_normal |= mesh.normals[vertex] == vec3(0);
  });
  if (!has_missing_normal) return;
  const std::vector<vec3> face_normals = compute_face_normals(mesh, mesh.positions);
  DisjointSets fans = find_smooth_fans(mesh, face_normals, smoothing_groups);
  std::vector<vec3> fan_normals(3 * mesh.triangles.size() + 4 * mesh.quads.size(), vec3(0));
  int corner = 0;
  auto face_normal = face_normals.begin();
  for_each_face(mesh, [&](std::span<const int> face) {
    for (size_t i = 0; i < face.size(); ++i) fan_normals[fans.find_root(corner++)] += *face_normal;
    ++face_normal;
  });

  // A vertex belongs to the first fan that uses it, and other fans get a copy.
  std::vector<int> owner_fans(mesh.positions.size(), -1);
  std::vector<int> fan_copies(fan_normals.size(), -1);  // the fan's most recent copy
  std::vector<int> copy_sources;
  const size_t first_copy = mesh.positions.size();
  corner = 0;
  for_each_face(mesh, [&](std::span<int> face) {
    for (int& vertex : face) {
      const int fan = fans.find_root(corner++);
      const bool has_source_normal = owner_fans[vertex] < 0 && mesh.normals[vertex] != vec3(0);
      if (has_source_normal || owner_fans[vertex] == fan || fan_normals[fan] == vec3(0)) continue;
      if (owner_fans[vertex] < 0) {
        owner_fans[vertex] = fan;
      } else {
        if (fan_copies[fan] < 0 || copy_sources[fan_copies[fan] - first_copy] != vertex) {
          copy_sources.push_back(vertex);
          fan_copies[fan] = split_vertex(mesh, vertex);
        }
        vertex = fan_copies[fan];
      }
      mesh.normals[vertex] = normalize_or_zero(fan_normals[fan]);
    }
  });
}

size_t count_doubled_faces(const Mesh& mesh) {
  // A face is identified by its minimum vertex and that vertex's two neighbors. The faces with the
  // same minimum vertex form a singly linked list.
  struct FaceEntry {
    ivec2 neighbors;
    int next_entry;
    bool is_doubled;
  };
  constexpr int max_probe_count = 64;  // bounds the search at high-valence vertices
  std::vector<int> list_heads(mesh.positions.size(), -1);
  std::vector<FaceEntry> entries;
  entries.reserve(mesh.triangles.size() + mesh.quads.size());
  for_each_face(mesh, [&](std::span<const int> face) {
    const size_t first =
        std::ranges::min_element(face, {},
                                 [&](int vertex) { return mesh.get_canonical_vertex(vertex); }) -
        face.begin();
    const auto get_vertex = [&](size_t offset) {
      return mesh.get_canonical_vertex(face[(first + offset) % face.size()]);
    };
    int& head = list_heads[get_vertex(0)];
    FaceEntry entry{{get_vertex(1), get_vertex(face.size() - 1)}, head, false};
    const ivec2 reversed(entry.neighbors.y, entry.neighbors.x);
    const bool is_degenerate =
        reversed.x == reversed.y || std::min(reversed.x, reversed.y) == get_vertex(0);
    for (int index = head, probe_count = 0;
         index >= 0 && !is_degenerate && probe_count < max_probe_count; ++probe_count) {
      if (entries[index].neighbors == reversed) entry.is_doubled = entries[index].is_doubled = true;
      index = entries[index].next_entry;
    }
    head = static_cast<int>(entries.size());
    entries.push_back(entry);
  });
  return std::ranges::count(entries, true, &FaceEntry::is_doubled);
}

}  // namespace animate
