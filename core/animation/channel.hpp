#pragma once

#include <map>
#include <memory>
#include <ranges>

#include "core/animation/track.hpp"

namespace animate {

// A track together with its time base.
struct AnimationSampler {
  std::shared_ptr<const Track> track;
  double frames_per_time_unit = 1;  // the frame rate, for a track whose times are in seconds
  float loop_duration = 0;          // in time units; 0 does not loop
  bool is_quaternion = false;       // x, y, z, w keys, which are interpolated on the sphere
};

// Writes the track's `component_count` floats to `value`.
void evaluate_sampler(const AnimationSampler& sampler, int frame, float* value);

// Animates one property of one element of a Target array.
template <class Target>
struct Channel {
  float* (*get_property)(Target&) = nullptr;
  AnimationSampler sampler;
  size_t component_offset = 0;  // of the first animated component of the property
  // Replaces `get_property` for a scalar that the target stores in another form.
  void (*set_scalar)(Target&, float) = nullptr;
};

// Keyed by the target's index. Of several channels for one property, the last inserted wins.
template <class Target>
using Channels = std::multimap<int, Channel<Target>>;

template <class Target>
void apply_channel(const Channel<Target>& channel, int frame, Target& target) {
  if (channel.set_scalar != nullptr) {
    float value = 0;
    evaluate_sampler(channel.sampler, frame, &value);
    channel.set_scalar(target, value);
  } else {
    evaluate_sampler(channel.sampler, frame,
                     channel.get_property(target) + channel.component_offset);
  }
}

// `target`, which is element `index` of its array, with its animated properties at `frame`.
template <class Target>
Target apply_channels(const Channels<Target>& channels, int index, Target target, int frame) {
  const auto [first, last] = channels.equal_range(index);
  for (const Channel<Target>& channel : std::ranges::subrange(first, last) | std::views::values) {
    apply_channel(channel, frame, target);
  }
  return target;
}

}  // namespace animate
