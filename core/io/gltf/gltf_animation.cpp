#include "core/io/gltf/gltf_animation.hpp"

#include <algorithm>

#include "core/base/strings.hpp"

namespace animate {

std::vector<AnimationClipInfo> read_gltf_clip_info(const GltfFile& file) {
  std::vector<AnimationClipInfo> clips;
  for (const JsonValue& animation : file.get_array("animations")) {
    AnimationClipInfo& clip = clips.emplace_back();
    if (animation["name"]) clip.name = animation["name"].as_string();
    for (const JsonValue& sampler : animation["samplers"].get_elements()) {
      clip.duration = std::max<double>(clip.duration, read_key_times(file, sampler).back());
    }
  }
  return clips;
}

double read_gltf_channels(const GltfFile& file, std::span<const AnimationClipInfo> clips,
                          const GltfSelection& selection, const GltfInstanceMap& instances,
                          LoadContext& context, SceneGraph& graph) {
  size_t first = 0;
  size_t count = selection.clip == "all" ? clips.size() : std::min<size_t>(clips.size(), 1);
  if (selection.clip != "all" && !selection.clip.empty()) {
    const std::vector names(std::from_range,
                            clips | std::views::transform(&AnimationClipInfo::name));
    first = find_by_name_or_index(selection.clip, names, "clip");
  }
  double duration = 0;
  for (const AnimationClipInfo& clip : clips.subspan(first, count)) {
    duration = std::max(duration, clip.duration);
  }
  const AnimationSampler time_base{.frames_per_time_unit = selection.fps,
                                   .loop_duration = static_cast<float>(duration)};
  JsonValue first_unsupported;
  size_t unsupported_count = 0;
  for (const JsonValue& animation : file.get_array("animations").subspan(first, count)) {
    const std::vector<JsonValue> samplers = animation["samplers"].get_elements();
    for (const JsonValue& channel : animation["channels"].get_elements()) {
      const JsonValue reference = channel.get_required_member("sampler");
      const int index = reference.as_int(0, 0);
      if (index >= std::ssize(samplers)) {
        reference.throw_error(
            std::format("index {} is out of range: there are {} samplers", index, samplers.size()));
      }
      if (read_gltf_channel(file, channel, samplers[index], time_base, instances, graph)) continue;
      if (unsupported_count++ == 0) {
        first_unsupported = channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"];
      }
    }
  }
  if (unsupported_count > 0) {
    context.add_warning(
        std::format("{}: {:.200} is not a property that can be animated; ignoring {}",
                    first_unsupported.format_location(), first_unsupported.as_string(),
                    format_count(unsupported_count, "such channel")));
  }
  return duration;
}

}  // namespace animate
