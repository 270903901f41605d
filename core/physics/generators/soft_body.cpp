#include "core/physics/generators/soft_body.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"

namespace animate {
namespace {

enum class CellType : uint8_t { inside, surface, outside };

// Cubic cells around a mesh, with at least one empty layer on every side.
struct Lattice {
  vec3 origin{0};
  float spacing = 1;
  ivec3 size{0};
  std::vector<CellType> cells;

  bool contains(ivec3 coordinates) const {
    return all(greaterThanEqual(coordinates, ivec3(0))) && all(lessThan(coordinates, size));
  }
  int to_index(ivec3 coordinates) const {
    return (coordinates.z * size.y + coordinates.y) * size.x + coordinates.x;
  }
  ivec3 to_coordinates(int index) const {
    return {index % size.x, index / size.x % size.y, index / size.x / size.y};
  }
  ivec3 find_cell(vec3 point) const {
    return clamp(ivec3(floor((point - origin) / spacing)), ivec3(1), size - 2);
  }
};

ivec3 get_corner_offset(int corner) {
  return {corner & 1, (corner >> 1) & 1, corner >> 2};
}

void mark_surface(const Mesh& mesh, Lattice& lattice) {
  const auto mark_cell = [&](vec3 point) {
    lattice.cells[lattice.to_index(lattice.find_cell(point))] = CellType::surface;
  };
  for (const vec3 position : mesh.positions) mark_cell(position);
  for (const ivec3 triangle : triangulate_faces(mesh)) {
    const vec3 origin = mesh.positions[triangle[0]];
    const vec3 first_edge = mesh.positions[triangle[1]] - origin;
    const vec3 second_edge = mesh.positions[triangle[2]] - origin;
    const int subdivision_count =
        1 + static_cast<int>(2 * (length(first_edge) + length(second_edge)) / lattice.spacing);
    for (int i = 0; i <= subdivision_count; ++i) {
      for (int j = 0; i + j <= subdivision_count; ++j) {
        mark_cell(origin +
                  (first_edge * static_cast<float>(i) + second_edge * static_cast<float>(j)) /
                      static_cast<float>(subdivision_count));
      }
    }
  }
}

void flood_fill_outside(Lattice& lattice) {
  std::vector<ivec3> stack{ivec3(0)};
  while (!stack.empty()) {
    const ivec3 coordinates = stack.back();
    stack.pop_back();
    if (!lattice.contains(coordinates) ||
        lattice.cells[lattice.to_index(coordinates)] != CellType::inside) {
      continue;
    }
    lattice.cells[lattice.to_index(coordinates)] = CellType::outside;
    for (const int corner : {1, 2, 4}) {
      stack.push_back(coordinates + get_corner_offset(corner));
      stack.push_back(coordinates - get_corner_offset(corner));
    }
  }
}

Lattice make_lattice(const Mesh& mesh, const Aabb& bounds, int resolution) {
  // 5% padding, so that no vertex lies on the lattice's boundary.
  const vec3 extent = bounds.size() * 1.05F;
  Lattice lattice;
  lattice.spacing = max_component(extent) / static_cast<float>(resolution);
  lattice.size = max(ivec3(ceil(extent / lattice.spacing - 0.01F)), 1) + 2;
  lattice.origin = bounds.center() - vec3(lattice.size) * lattice.spacing / 2.F;
  lattice.cells.assign(static_cast<size_t>(lattice.size.x) * lattice.size.y * lattice.size.z,
                       CellType::inside);
  mark_surface(mesh, lattice);
  flood_fill_outside(lattice);
  return lattice;
}

// The unique edges and face diagonals of the solid cells, as pairs of node indices.
std::vector<std::pair<int, int>> collect_lattice_edges(const Lattice& lattice) {
  std::vector<std::pair<int, int>> edges;
  for (int cell = 0; cell < static_cast<int>(lattice.cells.size()); ++cell) {
    if (lattice.cells[cell] == CellType::outside) continue;
    for (int a = 0; a < 8; ++a) {
      for (int b = a + 1; b < 8; ++b) {
        if (a + b == 7) continue;  // space diagonal
        edges.emplace_back(cell + lattice.to_index(get_corner_offset(a)),
                           cell + lattice.to_index(get_corner_offset(b)));
      }
    }
  }
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

}  // namespace

MassSpringSystem make_soft_body(const Mesh& mesh, int resolution, const SpringMaterial& material) {
  const Aabb bounds = compute_bounds(mesh.positions);
  const float size = max_component(bounds.size());
  if (!mesh.has_faces() || !std::isnormal(size)) {
    throw UnlocatedInputError("a soft body needs a closed mesh of triangles or quads");
  }
  const auto vertex_count = static_cast<float>(mesh.positions.size());
  // Limited by the mesh resolution; otherwise the few cells in contact would bear all the load.
  if (resolution == 0) resolution = std::clamp(static_cast<int>(std::sqrt(vertex_count / 8)), 1, 8);
  const double side_count = resolution + 1.0;
  limits::max_spring_count.check_value(9 * side_count * side_count * side_count +
                                       8.0 * vertex_count);
  const Lattice lattice = make_lattice(mesh, bounds, resolution);

  // The lattice's deflection is quadratic in `resolution`; the vertex springs add a constant.
  const float static_deflection = 0.012F * material.softness * size;
  const float compliance = static_cast<float>(resolution * resolution) / 5 + 5;
  const float stiffness = material.stiffness.value_or(material.mass * material.gravity *
                                                      compliance / static_deflection);
  const float damping =
      material.damping.value_or(stiffness * 0.3F * std::sqrt(static_deflection / material.gravity));

  MassSpringSystem body;
  for (const vec3 position : mesh.positions) add_particle(body, position, material.mass);
  std::vector<int> node_particles(lattice.cells.size(), -1);
  const auto get_or_add_node_particle = [&](int index) {
    if (node_particles[index] < 0) {
      const vec3 position = lattice.origin + vec3(lattice.to_coordinates(index)) * lattice.spacing;
      node_particles[index] = add_particle(body, position, material.mass);
      ++body.non_colliding_particle_count;
    }
    return node_particles[index];
  };
  for (const auto& [a, b] : collect_lattice_edges(lattice)) {
    const int first_particle = get_or_add_node_particle(a);
    add_spring(body, first_particle, get_or_add_node_particle(b), stiffness, damping);
  }
  // Limits the total mass of the vertices to half that of the lattice.
  const float vertex_mass_scale =
      std::min(1.F, 0.5F * static_cast<float>(body.non_colliding_particle_count) / vertex_count);
  for (int vertex = 0; vertex < static_cast<int>(mesh.positions.size()); ++vertex) {
    body.masses[vertex] *= vertex_mass_scale;
    const ivec3 cell = lattice.find_cell(mesh.positions[vertex]);
    for (int corner = 0; corner < 8; ++corner) {
      add_spring(body, vertex,
                 get_or_add_node_particle(lattice.to_index(cell + get_corner_offset(corner))),
                 3 * vertex_mass_scale * stiffness, 3 * vertex_mass_scale * damping);
    }
  }
  return body;
}

}  // namespace animate
