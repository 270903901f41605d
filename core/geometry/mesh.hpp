#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/math.hpp"

namespace animate {

// The source of shading normals. `unlit` disables lighting.
enum class NormalMode { smooth, flat, unlit };

// By default a quad (a,b,c,d) is the triangles (a,b,d) and (b,c,d). OpenGL drivers differ, so the
// diagonal is selectable.
enum class QuadDiagonal { b_to_d, a_to_c };

// Each vertex attribute array is empty or has one element per position.
struct Mesh {
  std::vector<vec3> positions;
  std::vector<vec3> normals;
  std::vector<vec2> texcoords0;
  std::vector<std::vector<vec2>> extra_texcoords;  // sets 1 and up
  std::vector<vec4> tangents;                      // w is the handedness of the bitangent
  std::vector<vec4> colors;

  std::vector<ivec3> triangles;
  std::vector<ivec4> quads;
  std::vector<ivec2> lines;
  std::vector<int> points;
  std::vector<ivec4> bezier_segments;  // cubic; subdivide_mesh() converts them to lines

  // One per face, or empty if the mesh has a single material.
  std::vector<int> triangle_material_indices;
  std::vector<int> quad_material_indices;
  // Lines and points beyond the end of these have material 0.
  std::vector<int> line_material_indices;
  std::vector<int> point_material_indices;

  // A position with several normals or texture coordinates is split into several vertices. This
  // maps each vertex to the canonical one at its position; empty means the identity.
  std::vector<int> position_remap;
  // The number of split vertices, which follow the source vertices.
  size_t split_vertex_count = 0;

  NormalMode normal_mode = NormalMode::smooth;

  bool has_faces() const { return !triangles.empty() || !quads.empty(); }
  // Empty if the mesh lacks the set.
  std::span<const vec2> get_texcoords(size_t set) const {
    if (set == 0) return texcoords0;
    return set <= extra_texcoords.size() ? extra_texcoords[set - 1] : std::span<const vec2>();
  }
  size_t get_source_vertex_count() const { return positions.size() - split_vertex_count; }
  int get_canonical_vertex(int vertex) const {
    return position_remap.empty() ? vertex : position_remap[vertex];
  }
};

// Calls visit(values) for each vertex attribute array.
template <class Visitor>
void for_each_attribute(Mesh& mesh, const Visitor& visit) {
  visit(mesh.positions);
  visit(mesh.normals);
  visit(mesh.texcoords0);
  for (std::vector<vec2>& texcoords : mesh.extra_texcoords) visit(texcoords);
  visit(mesh.tangents);
  visit(mesh.colors);
}

// Appends a copy of `vertex` with the same canonical vertex, and returns its index.
int split_vertex(Mesh& mesh, int vertex);

// Replaces `target` with `values`, one per source vertex; split vertices copy their canonical
// vertex. Does nothing if `values` is empty.
template <class Value>
void replace_attribute(std::vector<Value> values, const Mesh& mesh, std::vector<Value>& target) {
  if (values.empty()) return;
  for (size_t vertex = values.size(); vertex < mesh.positions.size(); ++vertex) {
    values.push_back(values[mesh.position_remap[vertex]]);
  }
  target = std::move(values);
}

// Rebuilds position_remap by welding vertices with exactly equal positions.
void generate_position_remap(Mesh& mesh);

// Appends the vertices and primitives of `source`. Drops attributes that either mesh lacks,
// and the extra texture coordinates.
void append_mesh(Mesh& mesh, const Mesh& source);

// The mesh's triangles, then two for each quad.
std::vector<ivec3> triangulate_faces(const Mesh& mesh,
                                     QuadDiagonal diagonal = QuadDiagonal::b_to_d);

// Calls visit(vertex_indices) for each triangle, then each quad.
template <class MeshType, class Visitor>
void for_each_face(MeshType& mesh, const Visitor& visit) {
  for (auto& triangle : mesh.triangles) visit(std::span(&triangle[0], 3));
  for (auto& quad : mesh.quads) visit(std::span(&quad[0], 4));
}

// Assigns consecutive indices to undirected edges, in insertion order.
class EdgeMap {
 public:
  explicit EdgeMap(size_t vertex_count) : list_heads_(vertex_count, -1) {}
  // Returns the index of the edge, which may already exist.
  int insert_edge(int a, int b);
  const std::vector<ivec2>& get_edges() const { return edges_; }

 private:
  // Edges with the same minimum vertex index form a singly linked list.
  std::vector<int> list_heads_;
  std::vector<int> next_edges_;
  std::vector<ivec2> edges_;
};

// The undirected edges of the faces, excluding quad diagonals.
std::vector<ivec2> get_unique_edges(const Mesh& mesh);

}  // namespace animate
