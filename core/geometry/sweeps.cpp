#include "core/geometry/sweeps.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/exact_math.hpp"
#include "core/base/limits.hpp"
#include "core/geometry/normals.hpp"
#include "core/geometry/primitives.hpp"

namespace animate {
namespace {

// The origin and axes of the profile plane at one sample of the path.
struct SweepFrame {
  dvec3 origin, x, y;
};

void orient_faces_to_normals(Mesh& mesh) {
  const std::vector<vec3> face_normals = compute_face_normals(mesh, mesh.positions);
  double dot_sum = 0;
  auto face_normal = face_normals.begin();
  for_each_face(mesh, [&](std::span<const int> vertex_indices) {
    dot_sum += dot(*face_normal++, mesh.normals[vertex_indices[1]]);
  });
  if (dot_sum >= 0) return;
  for_each_face(
      mesh, [](std::span<int> vertex_indices) { std::swap(vertex_indices[0], vertex_indices[2]); });
}

Mesh loft_profile(const Curve& profile, std::span<const SweepFrame> sweep_frames,
                  bool is_path_closed) {
  if (std::ranges::any_of(profile, [](const CurvePoint& point) { return point.position.z != 0; })) {
    throw UnlocatedInputError("a profile must be planar: all its points must have z = 0");
  }
  const auto column_count = static_cast<int>(profile.size());
  const auto row_count = static_cast<int>(sweep_frames.size());
  const ivec2 period(is_closed(profile) ? column_count - 1 : column_count,
                     is_path_closed ? row_count - 1 : row_count);
  Mesh mesh = make_grid({column_count - 1, row_count - 1}, vec2(1));
  for (int vertex = 0; vertex < column_count * row_count; ++vertex) {
    const ivec2 grid_index = ivec2(vertex % column_count, vertex / column_count) % period;
    const CurvePoint& point = profile[grid_index.x];
    const auto& [origin, x, y] = sweep_frames[grid_index.y];
    mesh.positions[vertex] = origin + x * point.position.x + y * point.position.y;
    mesh.normals[vertex] = -(x * point.normal.x + y * point.normal.y);
    mesh.position_remap.push_back(grid_index.y * column_count + grid_index.x);
  }
  orient_faces_to_normals(mesh);
  return mesh;
}

Mesh make_cap(std::span<const vec3> boundary_loop, vec3 outward) {
  Mesh cap;
  cap.positions.push_back(compute_bounds(boundary_loop).center());
  cap.positions.insert(cap.positions.end(), boundary_loop.begin(), boundary_loop.end());
  cap.normals.assign(cap.positions.size(), outward);
  cap.texcoords0.assign(cap.positions.size(), vec2(0));
  for (int i = 1; i < static_cast<int>(boundary_loop.size()); ++i) {
    cap.triangles.emplace_back(0, i, i + 1);
  }
  orient_faces_to_normals(cap);
  return cap;
}

}  // namespace

Mesh make_surface_of_revolution(const Curve& profile, int step_count) {
  limits::max_vertex_count.check_value(static_cast<double>(profile.size()) * (step_count + 1.0));
  std::vector<SweepFrame> sweep_frames;
  for (int step = 0; step <= step_count; ++step) {
    const double angle = 2 * pi * step / step_count;
    sweep_frames.push_back({dvec3(0), {exact::cos(angle), 0, -exact::sin(angle)}, {0, 1, 0}});
  }
  return loft_profile(profile, sweep_frames, true);
}

Mesh make_swept_surface(const Curve& profile, const Curve& path, bool has_caps) {
  std::vector<SweepFrame> sweep_frames;
  for (const CurvePoint& point : path) {
    sweep_frames.push_back({point.position, point.normal, point.binormal});
  }
  Mesh mesh = loft_profile(profile, sweep_frames, is_closed(path));
  if (!has_caps || is_closed(path)) return mesh;
  const std::span<const vec3> rings = mesh.positions;
  const Mesh start_cap = make_cap(rings.first(profile.size()), -path.front().tangent);
  const Mesh end_cap = make_cap(rings.last(profile.size()), path.back().tangent);
  append_mesh(mesh, start_cap);
  append_mesh(mesh, end_cap);
  return mesh;
}

}  // namespace animate
