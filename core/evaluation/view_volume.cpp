#include "core/evaluation/view_volume.hpp"

#include <algorithm>

namespace animate {
namespace {

using glm::dvec4;

// In clip space: w + x, w - x, w + y and w - y are not negative inside.
constexpr std::array<dvec4, 4> clip_space_sides{
    {{1, 0, 0, 1}, {-1, 0, 0, 1}, {0, 1, 0, 1}, {0, -1, 0, 1}}};

}  // namespace

ViewVolume::ViewVolume(const CameraView& view) {
  const glm::dmat4 world_to_view = inverse(glm::dmat4(view.camera_to_world));
  glm::dmat4 rows = transpose(glm::dmat4(view.projection) * world_to_view);
  rows[2] = depth_plane_ = -transpose(world_to_view)[2];
  world_to_polygon_ = transpose(rows);
  for (size_t side = 0; side < side_planes_.size(); ++side) {
    const dvec4 plane = rows * clip_space_sides[side];
    side_planes_[side] = plane / length(dvec3(plane));
  }
}

// Sutherland-Hodgman clipping.
ViewVolume::Polygon ViewVolume::clip_polygon(std::span<const vec3> vertices) const {
  Polygon polygon;
  for (const vec3 vertex : vertices) polygon.push_back(world_to_polygon_ * dvec4(vertex, 1));
  for (const dvec4& side : clip_space_sides) {
    const auto is_inside = [&](const dvec4& vertex) { return dot(side, vertex) >= 0; };
    if (std::ranges::all_of(polygon, is_inside)) continue;
    Polygon clipped;
    for (size_t index = 0; index < polygon.size(); ++index) {
      const dvec4& start = polygon[index];
      const dvec4& end = polygon[(index + 1) % polygon.size()];
      if (is_inside(start)) clipped.push_back(start);
      if (is_inside(start) == is_inside(end)) continue;
      clipped.push_back(mix(start, end, dot(side, start) / dot(side, start - end)));
    }
    polygon = clipped;
  }
  return polygon;
}

DepthRange ViewVolume::compute_polygon_depths(std::span<const vec3> vertices) const {
  DepthRange depths;
  for (const dvec4& vertex : clip_polygon(vertices)) depths.expand({vertex.z, vertex.z});
  return depths;
}

DepthRange ViewVolume::compute_rounded_box_depths(dvec3 center, dvec3 half_size,
                                                  double radius) const {
  const auto project_onto = [&](const dvec4& plane) {
    const double offset = dot(plane, dvec4(center, 1));
    const double extent = dot(abs(dvec3(plane)), half_size) + radius * length(dvec3(plane));
    return DepthRange{offset - extent, offset + extent};
  };
  const auto is_outside = [&](const dvec4& plane) { return project_onto(plane).max < 0; };
  return std::ranges::any_of(side_planes_, is_outside) ? DepthRange() : project_onto(depth_plane_);
}

DepthRange ViewVolume::compute_sphere_depths(vec3 center, float radius) const {
  return compute_rounded_box_depths(center, dvec3(0), radius);
}

DepthRange ViewVolume::compute_box_depths(const Aabb& bounds, float margin) const {
  if (bounds.empty()) return {};
  const dvec3 half_size = (dvec3(bounds.max) - dvec3(bounds.min)) / 2.0;
  return compute_rounded_box_depths(dvec3(bounds.min) + half_size, half_size, margin);
}

float compute_sphere_radius(const Scene& scene, const SceneObject& object, const CameraView& view) {
  if (object.particle_radius > 0) return object.particle_radius;
  constexpr float max_relative_radius = 0.011F;
  return is_bare_skeleton(object) || has_particle_spheres(scene, object)
             ? max_relative_radius * view.frustum_height_at_target
             : 0;
}

std::array<vec3, 4> compute_ground_corners(const GroundPlane& ground) {
  const vec3 x(ground.radius, 0, 0);
  const vec3 z(0, 0, ground.radius);
  const vec3 center = ground.center;
  return {center - x - z, center - x + z, center + x + z, center + x - z};
}

bool has_debug_geometry(const Scene& scene) {
  const DebugDrawFlags& flags = scene.render_settings.debug_draw;
  return flags.axes || flags.normals || flags.springs || flags.skeleton;
}

}  // namespace animate
