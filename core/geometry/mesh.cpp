#include "core/geometry/mesh.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/limits.hpp"
#include "core/geometry/equal_positions.hpp"

namespace animate {
namespace {

void initialize_position_remap(Mesh& mesh) {
  if (!mesh.position_remap.empty()) return;
  mesh.position_remap.resize(mesh.positions.size());
  std::ranges::iota(mesh.position_remap, 0);
}

}  // namespace

int split_vertex(Mesh& mesh, int vertex) {
  initialize_position_remap(mesh);
  mesh.position_remap.push_back(mesh.position_remap[vertex]);
  for_each_attribute(mesh, [&](auto& values) {
    if (!values.empty()) values.push_back(values[vertex]);
  });
  ++mesh.split_vertex_count;
  return static_cast<int>(mesh.positions.size()) - 1;
}

void generate_position_remap(Mesh& mesh) {
  mesh.position_remap = find_first_equal_positions(mesh.positions);
}

void append_mesh(Mesh& mesh, const Mesh& source) {
  const auto first_vertex = static_cast<int>(mesh.positions.size());
  limits::max_vertex_count.check_value(first_vertex + static_cast<double>(source.positions.size()));
  initialize_position_remap(mesh);
  for (int vertex = 0; vertex < static_cast<int>(source.positions.size()); ++vertex) {
    mesh.position_remap.push_back(first_vertex + source.get_canonical_vertex(vertex));
  }
  mesh.positions.append_range(source.positions);
  mesh.normals.append_range(source.normals);
  mesh.texcoords0.append_range(source.texcoords0);
  mesh.tangents.append_range(source.tangents);
  mesh.colors.append_range(source.colors);
  for_each_attribute(mesh, [&](auto& values) {
    if (values.size() != mesh.positions.size()) values.clear();
  });
  const auto append_with_offset = [&](auto elements) {
    for (const auto element : source.*elements) (mesh.*elements).push_back(element + first_vertex);
  };
  append_with_offset(&Mesh::triangles);
  append_with_offset(&Mesh::quads);
  append_with_offset(&Mesh::lines);
  append_with_offset(&Mesh::points);
}

std::vector<ivec3> triangulate_faces(const Mesh& mesh, QuadDiagonal diagonal) {
  std::vector<ivec3> triangles;
  triangles.reserve(mesh.triangles.size() + 2 * mesh.quads.size());
  triangles = mesh.triangles;
  const bool is_b_to_d = diagonal == QuadDiagonal::b_to_d;
  for (const ivec4 quad : mesh.quads) {
    triangles.emplace_back(quad[0], quad[1], quad[is_b_to_d ? 3 : 2]);
    triangles.emplace_back(quad[is_b_to_d ? 1 : 0], quad[2], quad[3]);
  }
  return triangles;
}

int EdgeMap::insert_edge(int a, int b) {
  const ivec2 edge(std::min(a, b), std::max(a, b));
  for (int edge_index = list_heads_[edge[0]]; edge_index >= 0;
       edge_index = next_edges_[edge_index]) {
    if (edges_[edge_index] == edge) return edge_index;
  }
  next_edges_.push_back(list_heads_[edge[0]]);
  list_heads_[edge[0]] = static_cast<int>(edges_.size());
  edges_.push_back(edge);
  return list_heads_[edge[0]];
}

std::vector<ivec2> get_unique_edges(const Mesh& mesh) {
  EdgeMap edge_map(mesh.positions.size());
  for_each_face(mesh, [&](std::span<const int> vertex_indices) {
    for (size_t i = 0; i < vertex_indices.size(); ++i) {
      edge_map.insert_edge(vertex_indices[i], vertex_indices[(i + 1) % vertex_indices.size()]);
    }
  });
  return edge_map.get_edges();
}

}  // namespace animate
