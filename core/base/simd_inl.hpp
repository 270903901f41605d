// SIMD vector math in SoA form. Highway includes this header once per target, hence the toggling
// guard. Every operation is correctly rounded (IEEE 754) and in the order that the scene format
// specifies, so all targets give bitwise identical results.
#if defined(ANIMATE_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMATE_SIMD_INL
#undef ANIMATE_SIMD_INL
#else
#define ANIMATE_SIMD_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "core/base/math.hpp"
#include "core/base/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, max_lane_count>;
using SimdFloat = hn::Vec<FloatTag>;
using SimdMask = hn::Mask<FloatTag>;
inline constexpr FloatTag float_tag;
inline constexpr hn::RebindToSigned<FloatTag> int_tag;
inline constexpr size_t lane_count = hn::MaxLanes(float_tag);

struct SimdVec3 {
  SimdFloat x, y, z;
};

HWY_INLINE SimdFloat splat(float value) {
  return hn::Set(float_tag, value);
}
HWY_INLINE SimdVec3 splat(const vec3& value) {
  return {splat(value.x), splat(value.y), splat(value.z)};
}
HWY_INLINE SimdFloat load(const float* source) {
  return hn::LoadU(float_tag, source);
}
HWY_INLINE void store(SimdFloat value, float* target) {
  hn::StoreU(value, float_tag, target);
}

// SoA layout: the x, y and z arrays are `stride` floats apart.
HWY_INLINE SimdVec3 load(const float* source, size_t stride) {
  return {load(source), load(source + stride), load(source + 2 * stride)};
}
HWY_INLINE void store(const SimdVec3& value, float* target, size_t stride) {
  store(value.x, target);
  store(value.y, target + stride);
  store(value.z, target + 2 * stride);
}

// AoS layout. Lanes beyond the end of `points`, which must not be empty, repeat its first element.
HWY_INLINE SimdVec3 load(std::span<const vec3> points) {
  std::array<vec3, lane_count> padded;
  if (points.size() < lane_count) {
    padded.fill(points[0]);
    std::ranges::copy(points, padded.begin());
    points = padded;
  }
  SimdVec3 value;
  hn::LoadInterleaved3(float_tag, &points[0].x, value.x, value.y, value.z);
  return value;
}
HWY_INLINE void store(const SimdVec3& value, std::span<vec3> points) {
  std::array<vec3, lane_count> padded;
  const bool is_full = points.size() >= lane_count;
  hn::StoreInterleaved3(value.x, value.y, value.z, float_tag,
                        is_full ? &points[0].x : &padded[0].x);
  if (!is_full) std::copy_n(padded.begin(), points.size(), points.begin());
}

HWY_INLINE SimdVec3 operator+(const SimdVec3& a, const SimdVec3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE SimdVec3 operator-(const SimdVec3& a, const SimdVec3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE SimdVec3 operator*(const SimdVec3& a, SimdFloat scale) {
  return {a.x * scale, a.y * scale, a.z * scale};
}
HWY_INLINE SimdVec3 operator/(const SimdVec3& a, SimdFloat divisor) {
  return {a.x / divisor, a.y / divisor, a.z / divisor};
}
HWY_INLINE SimdFloat dot(const SimdVec3& a, const SimdVec3& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE SimdFloat length(const SimdVec3& a) {
  return hn::Sqrt(dot(a, a));
}
HWY_INLINE SimdVec3 cross(const SimdVec3& a, const SimdVec3& b) {
  return {a.y * b.z - b.y * a.z, a.z * b.x - b.z * a.x, a.x * b.y - b.x * a.y};
}
HWY_INLINE SimdVec3 select(SimdMask mask, const SimdVec3& if_true, const SimdVec3& if_false) {
  return {hn::IfThenElse(mask, if_true.x, if_false.x), hn::IfThenElse(mask, if_true.y, if_false.y),
          hn::IfThenElse(mask, if_true.z, if_false.z)};
}

// `magnitude` is the length of `a`. Returns zero for a zero vector.
HWY_INLINE SimdVec3 normalize_or_zero(const SimdVec3& a, SimdFloat magnitude) {
  const SimdMask is_zero = magnitude == hn::Zero(float_tag);
  return {hn::IfThenZeroElse(is_zero, a.x / magnitude),
          hn::IfThenZeroElse(is_zero, a.y / magnitude),
          hn::IfThenZeroElse(is_zero, a.z / magnitude)};
}
HWY_INLINE SimdVec3 normalize_or_zero(const SimdVec3& a) {
  return normalize_or_zero(a, length(a));
}

// Non-contiguous float4 records are loaded as 128-bit blocks and transposed in registers, which is
// several times faster than gather instructions. Row r holds the records of lanes r, r + 4, r + 8
// and r + 12.
using SimdFloat4 = std::array<SimdFloat, 4>;

// get_address(i) returns the record of the lane at offset i from the row's first lane.
template <class Tag, class AddressFunction>
HWY_INLINE hn::Vec<Tag> load_row(Tag tag, const AddressFunction& get_address,
                                 size_t first_lane = 0) {
  constexpr size_t width = hn::MaxLanes(Tag());
  if constexpr (width == 4) {
    return hn::LoadU(tag, get_address(first_lane));
  } else {
    const hn::Half<Tag> half_tag;
    return hn::Combine(tag, load_row(half_tag, get_address, first_lane + width / 2),
                       load_row(half_tag, get_address, first_lane));
  }
}

HWY_INLINE SimdFloat4 transpose(const SimdFloat4& rows) {
  const hn::Repartition<uint64_t, FloatTag> pair_tag;
  const auto low01 = hn::BitCast(pair_tag, hn::InterleaveLower(float_tag, rows[0], rows[1]));
  const auto low23 = hn::BitCast(pair_tag, hn::InterleaveLower(float_tag, rows[2], rows[3]));
  const auto high01 = hn::BitCast(pair_tag, hn::InterleaveUpper(float_tag, rows[0], rows[1]));
  const auto high23 = hn::BitCast(pair_tag, hn::InterleaveUpper(float_tag, rows[2], rows[3]));
  return {hn::BitCast(float_tag, hn::InterleaveLower(pair_tag, low01, low23)),
          hn::BitCast(float_tag, hn::InterleaveUpper(pair_tag, low01, low23)),
          hn::BitCast(float_tag, hn::InterleaveLower(pair_tag, high01, high23)),
          hn::BitCast(float_tag, hn::InterleaveUpper(pair_tag, high01, high23))};
}

// The dot product of a matrix row with a direction (w = 0) or a point (w = 1).
template <class Matrix>
HWY_INLINE SimdFloat dot_row_vector(const Matrix& matrix, int row, const SimdVec3& a) {
  return splat(matrix[0][row]) * a.x + splat(matrix[1][row]) * a.y + splat(matrix[2][row]) * a.z;
}
HWY_INLINE SimdFloat dot_row_point(const mat4& matrix, int row, const SimdVec3& a) {
  return dot_row_vector(matrix, row, a) + splat(matrix[3][row]);
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
