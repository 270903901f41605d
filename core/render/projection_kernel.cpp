#include "core/render/projection.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/render/projection_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/render/triangle_setup_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

// dot(error_weights, (|point|, 1)) is the minimum w at which a point's window position is accurate.
// Writes whole SIMD vectors to `projected`, unless that is null. Returns the bounds of x and y.
vec4 project_points(std::span<const vec3> points, const mat4 matrix, vec4 error_weights, vec2 size,
                    vec4* projected) {
  const SimdFloat max_coordinate = splat(1e6F);
  std::array<SimdFloat, 4> bounds{max_coordinate, max_coordinate, hn::Neg(max_coordinate),
                                  hn::Neg(max_coordinate)};
  for (size_t first = 0; first < points.size(); first += lane_count) {
    const SimdVec3 point = load(points.subspan(first));
    const SimdFloat4 clip = transform_to_clip(matrix, point);
    const SimdFloat w = clip[3];
    const auto [x, y, depth, inverse_w] = transform_to_window(clip, size);
    const SimdFloat min_w =
        dot({hn::Abs(point.x), hn::Abs(point.y), hn::Abs(point.z)}, splat(vec3(error_weights))) +
        splat(error_weights.w);
    const SimdMask is_valid = hn::And(hn::Abs(clip[2]) < w * splat(0.999999F), min_w < w);
    bounds = {hn::Min(bounds[0], hn::IfThenElse(is_valid, x, hn::Neg(max_coordinate))),
              hn::Min(bounds[1], hn::IfThenElse(is_valid, y, hn::Neg(max_coordinate))),
              hn::Max(bounds[2], hn::IfThenElse(is_valid, x, max_coordinate)),
              hn::Max(bounds[3], hn::IfThenElse(is_valid, y, max_coordinate))};
    if (projected == nullptr) continue;
    hn::StoreInterleaved4(hn::IfThenElseZero(is_valid, x), hn::IfThenElseZero(is_valid, y), depth,
                          hn::IfThenZeroElse(is_valid, splat(1)), float_tag, &projected[first].x);
  }
  return {hn::GetLane(hn::MinOfLanes(float_tag, bounds[0])),
          hn::GetLane(hn::MinOfLanes(float_tag, bounds[1])),
          hn::GetLane(hn::MaxOfLanes(float_tag, bounds[2])),
          hn::GetLane(hn::MaxOfLanes(float_tag, bounds[3]))};
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(project_points);

namespace {

mat4 compute_abs_matrix(const mat4& matrix) {
  return {abs(matrix[0]), abs(matrix[1]), abs(matrix[2]), abs(matrix[3])};
}

// `tolerance` is in samples.
Rect project_with_tolerance(float tolerance, std::span<const vec3> positions,
                            const mat4& object_to_world, const mat4& world_to_clip, ivec2 size,
                            vec4* projected) {
  // Far from the origin, large terms cancel and leave their rounding error. A viewport counts as at
  // least 512 samples, which bounds the depth error too.
  const mat4 terms =
      transpose(compute_abs_matrix(world_to_clip) * compute_abs_matrix(object_to_world));
  const float error =
      std::numeric_limits<float>::epsilon() * static_cast<float>(std::max({size.x, size.y, 512}));
  const vec4 error_weights = max(max(terms[0], terms[1]), terms[3]) * (error / tolerance);
  const vec4 bounds = HWY_DYNAMIC_DISPATCH(project_points)(
      positions, world_to_clip * object_to_world, error_weights, size, projected);
  // The margin of two samples covers points, lines and the tolerance.
  const ivec4 rounded(floor(clamp(bounds, -4.F, 1e6F)));
  return Rect{ivec2(rounded.x, rounded.y) - 2, ivec2(rounded.z, rounded.w) + 3}.intersect(
      {ivec2(0), size});
}

}  // namespace

void project_vertices(std::span<const vec3> positions, const mat4& object_to_world,
                      const mat4& world_to_clip, ivec2 size, ProjectedVertices& result) {
  result.vertices.resize(round_up(positions.size(), max_lane_count));
  result.bounds = project_with_tolerance(1.F / 256, positions, object_to_world, world_to_clip, size,
                                         result.vertices.data());
}

Rect compute_projected_bounds(std::span<const vec3> positions, const mat4& object_to_world,
                              const mat4& world_to_clip, ivec2 size) {
  return project_with_tolerance(0.5F, positions, object_to_world, world_to_clip, size, nullptr);
}

}  // namespace animate
#endif
