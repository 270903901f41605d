#include "core/io/gltf/gltf_channels.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/exact_math.hpp"
#include "core/base/strings.hpp"
#include "core/io/gltf/gltf_accessors.hpp"
#include "core/io/gltf/gltf_material_properties.hpp"
#include "core/io/json/json_values.hpp"

namespace animate {
namespace {

// A scalar that the Target stores in another form.
template <class Target>
struct ConvertedProperty {
  std::string_view path;
  void (*set_scalar)(Target&, float);
};

constexpr auto node_properties = std::to_array<GltfProperty<Node>>({
    {"translation", 3, [](Node& node) { return &node.translation.x; }},
    {"rotation", 4, [](Node& node) { return &node.rotation.x; }},
    {"scale", 3, [](Node& node) { return &node.scale.x; }},
    {"extensions/KHR_node_visibility/visible", 1, get_node_visibility},
});

constexpr auto light_properties = std::to_array<GltfProperty<Light>>({
    {"color", 3, [](Light& light) { return &light.color.x; }},
    {"range", 1, [](Light& light) { return &light.range; }},
});

// The light's own intensity is then only the scale that exposure applies to it.
void scale_light_intensity(Light& light, float intensity) {
  light.intensity *= intensity;
}

constexpr auto converted_light_properties = std::to_array<ConvertedProperty<Light>>({
    {"intensity", scale_light_intensity},
    {"spot/innerConeAngle",
     [](Light& light, float angle) {
       light.cos_inner_angle = static_cast<float>(exact::cos(angle));
     }},
    {"spot/outerConeAngle",
     [](Light& light, float angle) {
       light.cos_outer_angle = static_cast<float>(exact::cos(angle));
     }},
});

constexpr auto camera_properties = std::to_array<GltfProperty<Camera>>({
    {"perspective/znear", 1, [](Camera& camera) { return &camera.near_plane; }},
    {"perspective/zfar", 1, [](Camera& camera) { return &camera.far_plane; }},
    {"orthographic/znear", 1, [](Camera& camera) { return &camera.near_plane; }},
    {"orthographic/zfar", 1, [](Camera& camera) { return &camera.far_plane; }},
});

void set_half_height(Camera& camera, float ymag) {
  if (ymag == 0) return;
  const float height = 2 * std::abs(ymag);
  if (camera.aspect_ratio) *camera.aspect_ratio *= camera.frustum_height / height;
  camera.frustum_height = height;
}

constexpr auto converted_camera_properties = std::to_array<ConvertedProperty<Camera>>({
    {"perspective/yfov",
     [](Camera& camera, float angle) {
       camera.frustum_height =
           static_cast<float>(2 * exact::tan(std::clamp(angle, 1e-6F, 3.14F) / 2));
     }},
    {"perspective/aspectRatio", [](Camera& camera, float ratio) { camera.aspect_ratio = ratio; }},
    {"orthographic/xmag",
     [](Camera& camera, float xmag) {
       camera.aspect_ratio = 2 * std::abs(xmag) / camera.frustum_height;
     }},
    {"orthographic/ymag", set_half_height},
});

// Without a `component_count`, the output is morph weights: several scalars per key.
std::shared_ptr<const Track> read_track(const GltfFile& file, const JsonValue& sampler,
                                        std::optional<int> component_count) {
  constexpr std::array<std::string_view, 3> names{"LINEAR", "STEP", "CUBICSPLINE"};
  Track track{
      .times = read_key_times(file, sampler),
      .values = read_float_accessor(file, sampler.get_required_member("output"),
                                    component_count.value_or(1)),
      .interpolation = static_cast<Interpolation>(read_choice(sampler["interpolation"], names, 0))};
  if (!std::ranges::is_sorted(track.times)) sampler.throw_error("key times must increase");
  const size_t value_count =
      track.times.size() * (track.interpolation == Interpolation::cubic_spline ? 3 : 1);
  track.component_count = component_count.value_or(track.values.size() / value_count);
  if (track.values.size() != value_count * track.component_count) {
    sampler.throw_error(std::format("its output does not match its {}",
                                    format_count(track.times.size(), "key time")));
  }
  return std::make_shared<Track>(std::move(track));
}

// Null if there is none.
template <std::ranges::contiguous_range Properties>
const auto* find_property(const Properties& properties, std::string_view path) {
  const auto found =
      std::ranges::find(properties, path, &std::ranges::range_value_t<Properties>::path);
  return found == properties.end() ? nullptr : std::to_address(found);
}

const GltfProperty<Material>* find_material_property(std::string_view path) {
  if (const auto* factor = find_property(get_material_factors(), path)) return factor;
  for (const GltfTextureProperty& texture : get_material_textures()) {
    if (!path.starts_with(texture.path) || !path.substr(texture.path.size()).starts_with('/')) {
      continue;
    }
    return find_property(get_texture_transform_properties(texture.slot),
                         path.substr(texture.path.size() + 1));
  }
  return nullptr;
}

auto find_instances(const std::multimap<int, int>& instances, int key) {
  const auto [first, last] = instances.equal_range(key);
  return std::ranges::subrange(first, last) | std::views::values;
}

// Each method returns whether it supports the property.
class ChannelReader {
 public:
  ChannelReader(const GltfFile& file, const JsonValue& channel, const JsonValue& sampler,
                const AnimationSampler& time_base, const GltfInstanceMap& instances,
                SceneGraph& graph)
      : file_(file),
        channel_(channel),
        sampler_(sampler),
        time_base_(time_base),
        instances_(instances),
        graph_(graph) {}

  bool read_pointer(std::string_view pointer) {
    std::string_view path;
    int index = 0;
    // Splits "<prefix><index>/<path>".
    const auto match_element = [&](std::string_view prefix, std::string_view array_name) {
      const size_t slash = pointer.find('/', prefix.size());
      if (!pointer.starts_with(prefix) || slash == std::string_view::npos) return false;
      const int64_t number =
          parse_integer(pointer.substr(prefix.size(), slash - prefix.size())).value_or(-1);
      index = static_cast<int>(number);
      path = pointer.substr(slash + 1);
      return number >= 0 && number < std::ssize(file_.get_array(array_name));
    };
    if (match_element("/nodes/", "nodes")) return read_node_property(index + 1, path);
    if (match_element("/materials/", "materials")) return read_material_property(index, path);
    if (match_element("/cameras/", "cameras")) {
      return read_instance_property(camera_properties, converted_camera_properties, path,
                                    find_instances(instances_.cameras, index),
                                    graph_.camera_channels);
    }
    if (!match_element("/extensions/KHR_lights_punctual/lights/", "lights")) return false;
    const auto lights = find_instances(instances_.lights, index);
    if (path == "intensity") {
      for (const int light_index : lights) reset_light_intensity(light_index);
    }
    return read_instance_property(light_properties, converted_light_properties, path, lights,
                                  graph_.light_channels);
  }

  bool read_node_property(int node_index, std::string_view path) {
    if (path == "weights") return read_morph_weights(node_index, std::nullopt);
    if (constexpr std::string_view prefix = "weights/"; path.starts_with(prefix)) {
      const int64_t target_index = parse_integer(path.substr(prefix.size())).value_or(-1);
      return target_index >= 0 && read_morph_weights(node_index, target_index);
    }
    const auto* property = find_property(node_properties, path);
    if (property == nullptr) return false;
    if (graph_.nodes[node_index].rest_transform && property->get_property != get_node_visibility) {
      channel_["target"].throw_error(
          std::format("node {} has a matrix, so it cannot be animated", node_index - 1));
    }
    AnimationSampler sampler = read_sampler_track(property->component_count);
    sampler.is_quaternion = path == "rotation";
    graph_.node_channels.insert({node_index, {property->get_property, std::move(sampler)}});
    return true;
  }

 private:
  AnimationSampler read_sampler_track(std::optional<int> component_count) const {
    AnimationSampler sampler = time_base_;
    sampler.track = read_track(file_, sampler_, component_count);
    return sampler;
  }

  // Without a `target_index`, the channel has all the weights.
  bool read_morph_weights(int node_index, std::optional<size_t> target_index) {
    const AnimationSampler sampler =
        read_sampler_track(target_index ? std::optional(1) : std::nullopt);
    for (const int object_index : find_instances(instances_.morphed_objects, node_index)) {
      const size_t count = graph_.objects[object_index].morph_weights.size();
      if (target_index ? *target_index >= count : sampler.track->component_count != count) {
        channel_.throw_error("its weights do not match the node's morph targets");
      }
      graph_.morph_weight_channels.insert(
          {object_index,
           {[](std::vector<float>& weights) { return weights.data(); }, sampler,
            target_index.value_or(0)}});
    }
    return true;
  }

  bool read_material_property(int index, std::string_view path) {
    const GltfProperty<Material>* property = find_material_property(path);
    if (property == nullptr) return false;
    if (is_material_property_active(
            path, graph_.materials[index].params.extensions.is_specular_glossiness)) {
      graph_.material_channels.insert(
          {index, {property->get_property, read_sampler_track(property->component_count)}});
    }
    return true;
  }

  // Intensity channels multiply, so an earlier one is removed for the last to win.
  void reset_light_intensity(int index) {
    graph_.lights[index].intensity = vec3(1);
    const auto [first, last] = graph_.light_channels.equal_range(index);
    const auto earlier = std::find_if(first, last, [](const auto& entry) {
      return entry.second.set_scalar == scale_light_intensity;
    });
    if (earlier != last) graph_.light_channels.erase(earlier);
  }

  template <class Target>
  bool read_instance_property(const auto& properties, const auto& converted_properties,
                              std::string_view path, const auto& indices,
                              Channels<Target>& channels) const {
    Channel<Target> channel;
    if (const auto* property = find_property(properties, path)) {
      channel = {property->get_property, read_sampler_track(property->component_count)};
    } else if (const auto* converted = find_property(converted_properties, path)) {
      channel = {.sampler = read_sampler_track(1), .set_scalar = converted->set_scalar};
    } else {
      return false;
    }
    for (const int index : indices) channels.emplace(index, channel);
    return true;
  }

  const GltfFile& file_;
  JsonValue channel_;
  JsonValue sampler_;
  const AnimationSampler& time_base_;
  const GltfInstanceMap& instances_;
  SceneGraph& graph_;
};

}  // namespace

std::vector<float> read_key_times(const GltfFile& file, const JsonValue& sampler) {
  return read_float_accessor(file, sampler.get_required_member("input"), 1);
}

bool read_gltf_channel(const GltfFile& file, const JsonValue& channel, const JsonValue& sampler,
                       const AnimationSampler& time_base, const GltfInstanceMap& instances,
                       SceneGraph& graph) {
  ChannelReader reader(file, channel, sampler, time_base, instances, graph);
  const JsonValue target = channel["target"];
  if (const JsonValue extension = target["extensions"]["KHR_animation_pointer"]) {
    return reader.read_pointer(extension.get_required_member("pointer").as_string());
  }
  // Any other target belongs to an extension, which has its own warning.
  if (target["node"]) {
    reader.read_node_property(file.read_index(target["node"], "nodes") + 1,
                              target.get_required_member("path").as_string());
  }
  return true;
}

}  // namespace animate
