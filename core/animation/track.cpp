#include "core/animation/track.hpp"

#include <algorithm>
#include <limits>

#include "core/base/exact_math.hpp"

namespace animate {
namespace {

struct KeyframeInterval {
  size_t previous_key = 0;
  size_t next_key = 0;
  float t = 0;
  float duration = 0;
};

KeyframeInterval find_keyframe_interval(const Track& track, float time) {
  const std::vector<float>& times = track.times;
  if (times.size() == 1) return {};
  const size_t next_key =
      std::upper_bound(times.begin() + 1, times.end() - 1, time) - times.begin();
  const float duration = times[next_key] - times[next_key - 1];
  if (time >= times[next_key]) return {next_key - 1, next_key, 1, duration};
  return {next_key - 1, next_key,
          time <= times[next_key - 1] ? 0 : (time - times[next_key - 1]) / duration, duration};
}

quat load_quaternion(const float* xyzw) {
  return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
}

// Spherical linear interpolation along the shorter arc; glm::slerp calls the C library.
quat interpolate_rotation(quat start, quat end, float t) {
  if (dot(start, end) < 0) end = -end;
  const float cosine = dot(start, end);
  if (cosine > 1 - std::numeric_limits<float>::epsilon()) return start * (1 - t) + end * t;
  const auto angle = static_cast<float>(exact::acos(cosine));
  const auto compute_sine = [&](float fraction) {
    return static_cast<float>(exact::sin(fraction * angle));
  };
  return (start * compute_sine(1 - t) + end * compute_sine(t)) / compute_sine(1);
}

}  // namespace

void sample_track(const Track& track, float time, std::span<float> value) {
  if (track.empty()) return;
  const auto [previous_key, next_key, t, duration] = find_keyframe_interval(track, time);
  for (size_t i = 0; i < track.component_count; ++i) {
    const auto get_component = [&](size_t index) {
      return track.values[index * track.component_count + i];
    };
    switch (track.interpolation) {
      case Interpolation::linear:
        value[i] = get_component(previous_key) * (1 - t) + get_component(next_key) * t;
        break;
      case Interpolation::step:
        value[i] = get_component(t < 1 ? previous_key : next_key);
        break;
      case Interpolation::cubic_spline: {
        const float hermite_weight = t * t * (3 - 2 * t);
        const float tangents =
            get_component(3 * previous_key + 2) * (1 - t) - get_component(3 * next_key) * t;
        value[i] = get_component(3 * previous_key + 1) * (1 - hermite_weight) +
                   get_component(3 * next_key + 1) * hermite_weight +
                   duration * t * (1 - t) * tangents;
        break;
      }
    }
  }
}

vec3 sample_track(const Track& track, float time, vec3 default_value) {
  sample_track(track, time, std::span(&default_value.x, 3));
  return default_value;
}

quat sample_rotation_track(const Track& track, float time, quat default_value) {
  if (track.empty()) return default_value;
  if (track.interpolation == Interpolation::linear) {
    const KeyframeInterval interval = find_keyframe_interval(track, time);
    return normalize(interpolate_rotation(
        normalize(load_quaternion(&track.values[4 * interval.previous_key])),
        normalize(load_quaternion(&track.values[4 * interval.next_key])), interval.t));
  }
  vec4 xyzw(0);
  sample_track(track, time, std::span(&xyzw.x, 4));
  return normalize(load_quaternion(&xyzw.x));
}

}  // namespace animate
