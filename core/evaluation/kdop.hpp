#pragma once

#include <array>
#include <span>

#include "core/base/math.hpp"

namespace animate {

// The support points of a point cloud along the 26 directions of a cube's faces, edges and corners.
// Of several points with the same extent, the first is kept.
class KDop26 {
 public:
  static constexpr size_t direction_count = 26;

  void expand(std::span<const vec3> points);
  std::span<const vec3> get_points() const {
    return {points_.data(), is_empty_ ? 0 : direction_count};
  }

 private:
  std::array<float, direction_count> extents_{};
  std::array<vec3, direction_count> points_{};
  bool is_empty_ = true;
};

}  // namespace animate
