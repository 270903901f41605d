// The transform of vertex attributes from object space to world space.
#if defined(ANIMATE_VERTEX_TRANSFORM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMATE_VERTEX_TRANSFORM_INL
#undef ANIMATE_VERTEX_TRANSFORM_INL
#else
#define ANIMATE_VERTEX_TRANSFORM_INL
#endif

#include "core/render/shading/shading_types_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE::shading {

// The first three rows of an instance's matrix.
struct InstanceTransform {
  std::array<Vec4, 3> rows;

  HWY_INLINE Vec3 transform_vector(const Vec3& v) const {
    return {dot(Vec3(rows[0]), v), dot(Vec3(rows[1]), v), dot(Vec3(rows[2]), v)};
  }

  HWY_INLINE Vec3 transform_point(const Vec3& point) const {
    return transform_vector(point) + Vec3(rows[0].w, rows[1].w, rows[2].w);
  }

  HWY_INLINE Vec3 compute_axis_lengths() const {
    const Vec3 x(rows[0]);
    const Vec3 y(rows[1]);
    const Vec3 z(rows[2]);
    return sqrt(x * x + y * y + z * z);
  }

  // Scaled to a largest element of 1, so that products of its elements stay in range.
  HWY_INLINE InstanceTransform normalize_scale() const {
    const Vec3 largest = max(abs(Vec3(rows[0])), max(abs(Vec3(rows[1])), abs(Vec3(rows[2]))));
    const Float scale = 1.0F / max(max(largest.x, largest.y), max(largest.z, 1e-30F));
    return {{rows[0] * scale, rows[1] * scale, rows[2] * scale}};
  }

  // -1 for a reflection, else 1.
  HWY_INLINE Float compute_handedness() const {
    return 2.0F * step(0.0F, dot(Vec3(rows[0]), cross(Vec3(rows[1]), Vec3(rows[2])))) - 1.0F;
  }

  // The cofactor matrix keeps normals perpendicular under any scale.
  HWY_INLINE InstanceTransform compute_normal_transform() const {
    const InstanceTransform unit = normalize_scale();
    const Float handedness = unit.compute_handedness();
    const auto compute_row = [&](size_t first, size_t second) HWY_ATTR {
      return Vec4(cross(Vec3(unit.rows[first]), Vec3(unit.rows[second])) * handedness, 0.0F);
    };
    return {{compute_row(1, 2), compute_row(2, 0), compute_row(0, 1)}};
  }
};

}  // namespace animate::HWY_NAMESPACE::shading
HWY_AFTER_NAMESPACE();

#endif
