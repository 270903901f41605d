#include "core/evaluation/clip_planes.hpp"

#include <algorithm>
#include <cmath>

namespace animate {
namespace {

// With 24 bits, the depth step at distance z is z * (z / near) / 2^24.
constexpr double max_precise_depth_ratio = 1 << 10;
// Geometry that touches the eye must leave some precision for the rest.
constexpr double max_depth_ratio = 1 << 16;
constexpr double plane_margin = 1.125;

// The depths within `limits` of what is in the field of view. An object whose bounds are nearer
// than `exact_depth` is measured by its primitives: a floor's bounds often contain the eye.
DepthRange compute_visible_depths(const PreparedScene& scene, const EvaluatedScene& frame,
                                  const CameraView& view, const DepthRange& limits,
                                  double exact_depth) {
  const ViewVolume volume(view);
  DepthRange visible;
  const auto add_depths = [&](const DepthRange& depths) {
    visible.expand({std::max(depths.min, limits.min), std::min(depths.max, limits.max)});
  };
  if (scene.ground_plane) {
    add_depths(volume.compute_polygon_depths(compute_ground_corners(*scene.ground_plane)));
  }
  for (size_t index = 0; index < scene.objects.size(); ++index) {
    const float radius = compute_sphere_radius(scene, scene.objects[index], view);
    const DepthRange depths =
        volume.compute_box_depths(compute_object_bounds(frame, index, *scene.mesh_bounds), radius);
    if (!depths.overlaps(limits)) continue;
    if (depths.min >= exact_depth) {
      add_depths(depths);
      continue;
    }
    has_matching_primitive(frame, index, [&](const Primitive& primitive) {
      add_depths(primitive.is_sphere ? volume.compute_sphere_depths(primitive.vertices[0], radius)
                                     : volume.compute_polygon_depths(primitive.vertices));
      return false;
    });
  }
  return visible;
}

// The largest `base` * 2^n that is at most `value`.
double floor_to_octave(double value, double base) {
  return std::ldexp(base, std::ilogb(value / base));
}

}  // namespace

DepthRange fit_clip_planes(const PreparedScene& scene, const EvaluatedScene& frame,
                           const CameraView& view) {
  const Camera& camera = scene.cameras[scene.camera_index];
  DepthRange planes{view.near_plane, view.far_plane};
  constexpr double max_depth = 1e18;  // the projection multiplies the two planes in float32
  const DepthRange limits{camera.is_near_plane_adjustable ? 0 : planes.min,
                          camera.is_far_plane_adjustable ? max_depth : planes.max};
  const double lowest = std::numeric_limits<double>::lowest();
  DepthRange visible = compute_visible_depths(
      scene, frame, view, limits, camera.is_near_plane_adjustable ? planes.min : lowest);
  if (visible.empty() || visible.max <= 0) return planes;
  if (visible.max > planes.max) planes.max = 2 * floor_to_octave(visible.max * plane_margin, 1);

  const bool can_shrink = !has_debug_geometry(scene);
  if (camera.is_orthographic) {
    if (visible.min < planes.min) planes.min = 0;
    if (can_shrink && planes.max > visible.max * max_depth_ratio / 4) planes.max = 2 * visible.max;
  } else if (visible.min < planes.min) {
    const double depth = std::max(visible.min / plane_margin, visible.max / max_depth_ratio);
    planes.min = std::min(planes.min, floor_to_octave(depth, planes.min));
  } else if (can_shrink && visible.max > planes.min * max_precise_depth_ratio) {
    const double exact_depth = visible.max / 64;
    if (visible.min < exact_depth) {
      visible = compute_visible_depths(scene, frame, view, limits, exact_depth);
    }
    if (visible.empty() || visible.min <= planes.min * plane_margin) return planes;
    planes.min = floor_to_octave(visible.min / plane_margin, planes.min);
  }
  return planes;
}

}  // namespace animate
