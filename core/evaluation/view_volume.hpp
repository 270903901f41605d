#pragma once

#include <inplace_vector>

#include "core/evaluation/evaluate_camera.hpp"

namespace animate {

// Distances along the view axis.
struct DepthRange {
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();

  bool empty() const { return !(min <= max); }
  bool overlaps(const DepthRange& other) const { return min <= other.max && other.min <= max; }
  void expand(const DepthRange& other) {
    if (other.empty()) return;
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
};

// A camera's field of view, without near and far planes. Arguments are in render space.
class ViewVolume {
 public:
  // Vertices are (clip x, clip y, depth, clip w). The capacity covers a quad and four planes, each
  // of which can add half as many vertices again to a polygon that rounding has made concave.
  using Polygon = std::inplace_vector<glm::dvec4, 20>;

  explicit ViewVolume(const CameraView& view);

  // The part inside the volume of a point, a line, a triangle or a planar convex quad.
  Polygon clip_polygon(std::span<const vec3> vertices) const;

  // Of the part inside the volume: exact for a polygon, conservative for the others.
  DepthRange compute_polygon_depths(std::span<const vec3> vertices) const;
  DepthRange compute_sphere_depths(vec3 center, float radius) const;
  DepthRange compute_box_depths(const Aabb& bounds, float margin) const;

  double compute_depth(vec3 point) const { return dot(depth_plane_, glm::dvec4(point, 1)); }

 private:
  DepthRange compute_rounded_box_depths(dvec3 center, dvec3 half_size, double radius) const;

  glm::dmat4 world_to_polygon_;
  glm::dvec4 depth_plane_;
  std::array<glm::dvec4, 4> side_planes_;  // with unit normals that point inward
};

// An upper bound of the radius of an object's particle or joint spheres; 0 if it has none.
float compute_sphere_radius(const Scene& scene, const SceneObject& object, const CameraView& view);

// The square around the ground's disc.
std::array<vec3, 4> compute_ground_corners(const GroundPlane& ground);

// Whether debug drawing adds geometry that is not bounded by the objects.
bool has_debug_geometry(const Scene& scene);

}  // namespace animate
