#include "core/io/scene_json/keyframe_reader.hpp"

#include "core/base/strings.hpp"
#include "core/io/json/json_values.hpp"

namespace animate {

KeyframeReader::KeyframeReader(const JsonValue& animation) : animation_(animation) {
  if (!animation) return;
  const JsonValue key_times = animation.get_required_member("keytimes");
  const std::vector<float>& times = timing_.times = read_array<float>(key_times);
  if (times.empty()) key_times.throw_error("needs at least one time");
  for (size_t key = 1; key < times.size(); ++key) {
    if (times[key] > times[key - 1]) continue;
    key_times.throw_element_error(
        key, std::format("key times must increase, but {} follows {}", format_number(times[key]),
                         format_number(times[key - 1])));
  }
  constexpr std::array<std::string_view, 3> names{"linear", "step", "smooth"};
  timing_.interpolation =
      static_cast<Interpolation>(read_choice(animation["interpolation"], names, 0));
}

Track KeyframeReader::make_track(const JsonValue& array, const std::vector<vec3>& values) const {
  if (!array) return {};
  Track track = timing_;
  check_min_length(array, values.size(), track.times.size(), "key time");
  for (const vec3 value : std::span(values).first(track.times.size())) {
    if (track.interpolation == Interpolation::cubic_spline) {
      track.values.insert(track.values.end(), {0, 0, 0, value.x, value.y, value.z, 0, 0, 0});
    } else {
      track.values.insert(track.values.end(), {value.x, value.y, value.z});
    }
  }
  return track;
}

Track KeyframeReader::read_vec3_track(std::string_view key, std::optional<vec3> offset) const {
  std::vector<vec3> values = read_array<vec3>(animation_[key]);
  for (vec3& value : values) value = offset ? *offset + value : value;
  return make_track(animation_[key], values);
}

Track KeyframeReader::read_color_track(std::string_view key) const {
  return make_track(animation_[key], read_colors(animation_[key]));
}

Track KeyframeReader::read_scale_track() const {
  const JsonValue array = animation_["scale"];
  const std::vector<float> factors = read_array<float>(array);
  if (factors.size() != timing_.times.size()) return read_vec3_track("scale");
  return make_track(array, std::vector<vec3>(factors.begin(), factors.end()));
}

RotationOrder KeyframeReader::read_rotation_order(const RotationOrder& default_order) const {
  return animate::read_rotation_order(animation_["rotation_order"], default_order);
}

int KeyframeReader::add_animated_node(const mat4& rest_transform, LoadContext& context,
                                      SceneGraph& graph) const {
  const JsonValue rest_frame = animation_["rest_frame"];
  const int index = add_root_node(
      graph, {.rest_transform = rest_frame ? read_transform(rest_frame, context) : rest_transform});
  Channels<Node>& channels = graph.node_channels;
  add_channel(
      channels, index, [](Node& node) { return &node.translation.x; },
      read_vec3_track("translation"));
  add_channel(
      channels, index, [](Node& node) { return &node.euler_angles.x; },
      read_vec3_track("rotation"));
  add_channel(channels, index, [](Node& node) { return &node.scale.x; }, read_scale_track());
  const RotationOrder order = read_rotation_order(default_rotation_order);
  if (channels.contains(index)) graph.nodes[index].euler_order = order;
  return index;
}

RotationOrder read_rotation_order(const JsonValue& name, const RotationOrder& default_order) {
  return name ? name.with_error_location([&] { return parse_rotation_order(name.as_string()); })
              : default_order;
}

}  // namespace animate
