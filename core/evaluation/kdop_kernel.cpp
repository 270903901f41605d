#include <cstdint>
#include <limits>
#include <utility>

#include "core/evaluation/kdop.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/evaluation/kdop_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/base/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

// Each lane is one axis, which gives directions 2 * lane and 2 * lane + 1.
void expand_kdop(std::span<const vec3> points, std::span<float> extents, std::span<vec3> supports) {
  static constexpr std::array<std::array<float, max_lane_count>, 3> axes{
      {{1, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1},
       {0, 1, 0, 1, -1, 0, 0, 1, 1, 1, 1, -1, -1},
       {0, 0, 1, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1}}};
  for (size_t first = 0; 2 * first < extents.size(); first += lane_count) {
    const SimdVec3 axis{load(&axes[0][first]), load(&axes[1][first]), load(&axes[2][first])};
    // The mask avoids the NaN of 0 times infinity.
    const auto multiply = [](SimdFloat factor, float coordinate) HWY_ATTR {
      return hn::IfThenZeroElse(factor == splat(0), factor * splat(coordinate));
    };
    SimdFloat maximum = splat(std::numeric_limits<float>::lowest());
    SimdFloat minimum = splat(std::numeric_limits<float>::max());
    auto max_index = hn::Zero(int_tag);
    auto min_index = max_index;
    auto index = max_index;
    for (const vec3& point : points) {
      const SimdFloat projection =
          multiply(axis.x, point.x) + multiply(axis.y, point.y) + multiply(axis.z, point.z);
      const SimdMask is_greater = projection > maximum;
      const SimdMask is_less = projection < minimum;
      maximum = hn::IfThenElse(is_greater, projection, maximum);
      minimum = hn::IfThenElse(is_less, projection, minimum);
      max_index = hn::IfThenElse(hn::RebindMask(int_tag, is_greater), index, max_index);
      min_index = hn::IfThenElse(hn::RebindMask(int_tag, is_less), index, min_index);
      index += hn::Set(int_tag, 1);
    }
    std::array<float, 2 * lane_count> new_extents{};
    std::array<int32_t, 2 * lane_count> indices{};
    hn::StoreInterleaved2(maximum, hn::Neg(minimum), float_tag, new_extents.data());
    hn::StoreInterleaved2(max_index, min_index, int_tag, indices.data());
    for (size_t i = 0; i < indices.size() && 2 * first + i < extents.size(); ++i) {
      if (new_extents[i] <= extents[2 * first + i]) continue;
      extents[2 * first + i] = new_extents[i];
      supports[2 * first + i] = points[indices[i]];
    }
  }
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(expand_kdop);

void KDop26::expand(std::span<const vec3> points) {
  if (points.empty()) return;
  if (std::exchange(is_empty_, false)) {
    extents_.fill(std::numeric_limits<float>::lowest());
    points_.fill(points[0]);
  }
  HWY_DYNAMIC_DISPATCH(expand_kdop)(points, extents_, points_);
}

}  // namespace animate
#endif
