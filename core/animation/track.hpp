#pragma once

#include <vector>

#include "core/base/math.hpp"

namespace animate {

enum class Interpolation { linear, step, cubic_spline };

// A keyframed value with `component_count` components. Sampling clamps to the first and last
// keyframes.
struct Track {
  std::vector<float> times;  // increasing
  // One value per keyframe; with `cubic_spline`, three: in-tangent, value and out-tangent.
  std::vector<float> values;
  size_t component_count = 3;
  Interpolation interpolation = Interpolation::linear;

  bool empty() const { return times.empty(); }
};

// `value` must have `component_count` components. It is unchanged if the track is empty.
void sample_track(const Track& track, float time, std::span<float> value);

vec3 sample_track(const Track& track, float time, vec3 default_value);

// The values must be xyzw quaternions. Linear interpolation is slerp along the shortest arc.
quat sample_rotation_track(const Track& track, float time, quat default_value);

}  // namespace animate
