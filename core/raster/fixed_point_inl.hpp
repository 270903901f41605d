// Exact arithmetic on snapped window coordinates.
#if defined(ANIMATE_FIXED_POINT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMATE_FIXED_POINT_INL
#undef ANIMATE_FIXED_POINT_INL
#else
#define ANIMATE_FIXED_POINT_INL
#endif

#include "core/raster/primitive.hpp"
#include "core/render/triangle_setup_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

HWY_INLINE SimdInt convert_to_subpixels(SimdFloat samples) {
  return round_to_int(samples * splat(raster::subpixel_count));
}

// It has the exact sign. Rounded products lose a sliver's area, which integer products keep even
// when they wrap around.
HWY_INLINE SimdFloat compute_snapped_twice_area(const SimdTriangle& triangle) {
  const auto& [a, b, c] = triangle;
  const SimdInt wrapped = convert_to_subpixels(b[0] - a[0]) * convert_to_subpixels(c[1] - a[1]) -
                          convert_to_subpixels(b[1] - a[1]) * convert_to_subpixels(c[0] - a[0]);
  const SimdFloat exact = hn::ConvertTo(float_tag, wrapped) *
                          splat(1 / (raster::subpixel_count * raster::subpixel_count));
  const SimdFloat rounded = compute_twice_area(triangle);
  return hn::IfThenElse(hn::Abs(rounded) < splat(0x1p14F), exact, rounded);
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
