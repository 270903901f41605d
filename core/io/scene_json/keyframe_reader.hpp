#pragma once

#include "core/io/load_context.hpp"

namespace animate {

// Reads an object that has "keytimes", in frames, and arrays with one value per key time.
class KeyframeReader {
 public:
  // `animation` may be absent.
  explicit KeyframeReader(const JsonValue& animation);

  // These return an empty track when the key is absent.
  Track read_vec3_track(std::string_view key, std::optional<vec3> offset = std::nullopt) const;
  Track read_color_track(std::string_view key) const;
  Track read_scale_track() const;
  RotationOrder read_rotation_order(const RotationOrder& default_order) const;

  // Adds a root node that "translation", "rotation" and "scale" animate, and returns its index.
  // "rest_frame" replaces `rest_transform`.
  int add_animated_node(const mat4& rest_transform, LoadContext& context, SceneGraph& graph) const;

 private:
  Track make_track(const JsonValue& array, const std::vector<vec3>& values) const;

  JsonValue animation_;
  Track timing_;
};

RotationOrder read_rotation_order(const JsonValue& name, const RotationOrder& default_order);

// Does nothing, and returns false, if `track` is empty.
template <class Target>
bool add_channel(Channels<Target>& channels, int target_index,
                 std::type_identity_t<float* (*)(Target&)> get_property, Track track) {
  if (track.empty()) return false;
  channels.emplace(target_index,
                   Channel<Target>{get_property, {std::make_shared<Track>(std::move(track))}});
  return true;
}

}  // namespace animate
