#include "core/animation/channel.hpp"

#include <algorithm>
#include <cmath>

namespace animate {
namespace {

// Key times are float32, and often rounded to six decimals before that; frame times are exact. A
// key or the end of a loop therefore counts as reached if it is within that error of the frame.
float compute_looped_time(const AnimationSampler& sampler, int frame) {
  const double rate = sampler.frames_per_time_unit;
  const auto compute_tolerance = [](double frame_count) {
    return std::clamp(frame_count * std::numeric_limits<float>::epsilon(), 1e-3, 0.1);
  };
  // A whole number of frames accumulates no error over many loops.
  double loop_length = sampler.loop_duration * rate;
  const double rounded_length = std::max(1.0, std::round(loop_length));
  const bool is_whole = std::abs(loop_length - rounded_length) <= compute_tolerance(loop_length);
  if (is_whole) loop_length = rounded_length;
  const double tolerance = compute_tolerance(is_whole ? loop_length : frame);
  double position = std::fmod(frame, loop_length);
  if (loop_length - position <= tolerance) position = 0;

  const auto time = static_cast<float>(position / rate);
  const Track& track = *sampler.track;
  if (track.interpolation != Interpolation::step) return time;
  const auto next_key = std::ranges::upper_bound(track.times, time);
  const bool is_reached = next_key != track.times.end() && *next_key * rate - position <= tolerance;
  return is_reached ? *next_key : time;
}

}  // namespace

void evaluate_sampler(const AnimationSampler& sampler, int frame, float* value) {
  const float time = sampler.loop_duration > 0
                         ? compute_looped_time(sampler, frame)
                         : static_cast<float>(frame / sampler.frames_per_time_unit);
  const Track& track = *sampler.track;
  if (!sampler.is_quaternion) {
    return sample_track(track, time, std::span(value, track.component_count));
  }
  const quat rotation = sample_rotation_track(track, time, quat(1, 0, 0, 0));
  std::ranges::copy(std::array{rotation.x, rotation.y, rotation.z, rotation.w}, value);
}

}  // namespace animate
