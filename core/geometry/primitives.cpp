#include "core/geometry/primitives.hpp"

#include "core/base/exact_math.hpp"
#include "core/base/limits.hpp"

namespace animate {

Mesh make_grid(ivec2 cell_counts, vec2 size) {
  limits::max_vertex_count.check_value((cell_counts.x + 1.0) * (cell_counts.y + 1.0));
  Mesh grid;
  for (int row = 0; row <= cell_counts.y; ++row) {
    for (int column = 0; column <= cell_counts.x; ++column) {
      const vec2 texcoord = vec2(column, cell_counts.y - row) / vec2(cell_counts);
      const auto vertex = static_cast<int>(grid.positions.size());
      grid.positions.emplace_back((texcoord - 0.5F) * size, 0);
      grid.normals.emplace_back(0, 0, 1);
      grid.texcoords0.push_back(texcoord);
      const int vertex_below = vertex + cell_counts.x + 1;
      if (row < cell_counts.y && column < cell_counts.x) {
        grid.quads.emplace_back(vertex_below, vertex_below + 1, vertex + 1, vertex);
      }
    }
  }
  return grid;
}

Mesh make_box(vec3 size, int divisions) {
  limits::max_vertex_count.check_value(6 * (divisions + 1.0) * (divisions + 1.0));
  Mesh box;
  for (int face_index = 0; face_index < 6; ++face_index) {
    vec3 outward(0);
    outward[face_index / 2] = face_index % 2 == 0 ? 1 : -1;
    const mat4 face_transform = make_look_at_transform(
        outward / 2.F, outward.y == 0 ? vec3(0, 1, 0) : vec3(0, 0, -outward.y), outward);
    Mesh face = make_grid(ivec2(divisions), vec2(1));
    // Snapped to the grid, so that adjacent faces have identical edge positions.
    const auto half_cell_count = static_cast<float>(2 * divisions);
    for (vec3& position : face.positions) {
      position = round(transform_point(face_transform, position) * half_cell_count) /
                 half_cell_count * size;
    }
    for (vec3& normal : face.normals) normal = outward;
    append_mesh(box, face);
  }
  generate_position_remap(box);
  return box;
}

Mesh make_sphere(int column_count) {
  const int row_count = column_count / 2;
  Mesh sphere = make_grid({column_count, row_count}, vec2(1));
  for (int vertex = 0; vertex < static_cast<int>(sphere.positions.size()); ++vertex) {
    const int row = vertex / (column_count + 1);
    const int column = vertex % (column_count + 1) % column_count;
    const bool is_pole = row == 0 || row == row_count;
    const double u = 2 * pi * column / column_count;
    const double v = pi * row / row_count;
    const double ring_radius = is_pole ? 0 : exact::sin(v);
    sphere.positions[vertex] =
        dvec3(exact::cos(u) * ring_radius, exact::sin(u) * ring_radius, exact::cos(v));
    sphere.position_remap.push_back(row * (column_count + 1) + (is_pole ? 0 : column));
  }
  sphere.normals = sphere.positions;
  const std::vector<ivec4> grid_quads = std::move(sphere.quads);
  sphere.quads.clear();
  for (size_t cell = 0; cell < grid_quads.size(); ++cell) {
    const ivec4 quad = grid_quads[cell];
    const auto row = static_cast<int>(cell) / column_count;
    if (row == 0) {
      sphere.triangles.emplace_back(quad[0], quad[1], quad[2]);
    } else if (row == row_count - 1) {
      sphere.triangles.emplace_back(quad[0], quad[2], quad[3]);
    } else {
      sphere.quads.emplace_back(quad[3], quad[0], quad[1], quad[2]);
    }
  }
  return sphere;
}

}  // namespace animate
