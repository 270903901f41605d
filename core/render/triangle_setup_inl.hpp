// Vertex projection and triangle setup, with one element per lane. The triangle culler and the CPU
// rasterizer both use it.
#if defined(ANIMATE_TRIANGLE_SETUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMATE_TRIANGLE_SETUP_INL
#undef ANIMATE_TRIANGLE_SETUP_INL
#else
#define ANIMATE_TRIANGLE_SETUP_INL
#endif

#include "core/image/image.hpp"
#include "core/render/lane_records_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

using SimdFloat2 = std::array<SimdFloat, 2>;
// Each vertex starts with its window x and y, and its depth.
using SimdTriangle = std::array<SimdFloat4, 3>;

HWY_INLINE SimdFloat min3(SimdFloat a, SimdFloat b, SimdFloat c) {
  return hn::Min(a, hn::Min(b, c));
}
HWY_INLINE SimdFloat max3(SimdFloat a, SimdFloat b, SimdFloat c) {
  return hn::Max(a, hn::Max(b, c));
}

HWY_INLINE SimdFloat4 transform_to_clip(const mat4& matrix, const SimdVec3& point) {
  return {dot_row_point(matrix, 0, point), dot_row_point(matrix, 1, point),
          dot_row_point(matrix, 2, point), dot_row_point(matrix, 3, point)};
}

// Window x and y, NDC depth, and 1 / w.
HWY_INLINE SimdFloat4 transform_to_window(const SimdFloat4& clip, vec2 viewport_size) {
  const SimdFloat inverse_w = splat(1) / clip[3];
  return {(clip[0] * inverse_w + splat(1)) * splat(viewport_size.x / 2),
          (clip[1] * inverse_w + splat(1)) * splat(viewport_size.y / 2), clip[2] * inverse_w,
          inverse_w};
}

// Lanes beyond the end of `triangles`, which must not be empty, repeat its first element.
HWY_INLINE SimdTriangle load_triangles(const vec4* vertices, std::span<const ivec3> triangles) {
  std::array<ivec3, lane_count> padded;
  if (triangles.size() < lane_count) {
    for (size_t lane = 0; lane < lane_count; ++lane) {
      padded[lane] = triangles[lane < triangles.size() ? lane : 0];
    }
    triangles = padded;
  }
  const int* indices = &triangles[0].x;
  const auto load_corner = [&](size_t corner) HWY_ATTR {
    return load_records([&](size_t lane) { return &vertices[indices[3 * lane + corner]].x; });
  };
  return {load_corner(0), load_corner(1), load_corner(2)};
}

// A rectangle of samples.
struct SampleBounds {
  SimdFloat2 origin, size;

  HWY_INLINE SimdMask is_nonempty() const { return hn::Min(size[0], size[1]) > splat(0); }
};

// The samples of `scissor` whose centers are within `margin` of the triangle's bounding box.
HWY_INLINE SampleBounds compute_sample_bounds(const SimdTriangle& triangle, const Rect& scissor,
                                              float margin) {
  const auto& [a, b, c] = triangle;
  SampleBounds bounds;
  for (int axis = 0; axis < 2; ++axis) {
    bounds.origin[axis] = hn::Max(hn::Ceil(min3(a[axis], b[axis], c[axis]) - splat(0.5F + margin)),
                                  splat(static_cast<float>(scissor.min[axis])));
    bounds.size[axis] = hn::Min(hn::Floor(max3(a[axis], b[axis], c[axis]) + splat(0.5F + margin)),
                                splat(static_cast<float>(scissor.max[axis]))) -
                        bounds.origin[axis];
  }
  return bounds;
}

// Positive for a counterclockwise triangle.
HWY_INLINE SimdFloat compute_twice_area(const SimdTriangle& triangle) {
  const auto& [a, b, c] = triangle;
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

// Of the function that is zero from vertex `edge` to the next, and positive inside the triangle.
HWY_INLINE SimdFloat2 compute_edge_gradient(const SimdTriangle& triangle, size_t edge,
                                            SimdFloat twice_area) {
  const SimdFloat sign = hn::CopySign(splat(1), twice_area);
  const SimdFloat4& from = triangle[edge];
  const SimdFloat4& to = triangle[(edge + 1) % 3];
  return {(from[1] - to[1]) * sign, (to[0] - from[0]) * sign};
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
