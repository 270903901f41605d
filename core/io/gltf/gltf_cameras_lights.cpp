#include "core/io/gltf/gltf_cameras_lights.hpp"

#include <cmath>

#include "core/base/exact_math.hpp"
#include "core/io/json/json_values.hpp"

namespace animate {

Camera read_gltf_camera(const JsonValue& json, int node_index) {
  constexpr std::array<std::string_view, 2> types{"perspective", "orthographic"};
  const size_t type = read_choice(json.get_required_member("type"), types, 0);
  const JsonValue projection = json.get_required_member(types[type]);
  const auto read_required = [&](std::string_view key) {
    return projection.get_required_member(key).as_double();
  };
  Camera camera{.name = json["name"] ? std::string(json["name"].as_string()) : "",
                .node_index = node_index,
                .near_plane = static_cast<float>(read_required("znear")),
                .is_orthographic = type == 1,
                .has_scaled_node = true};
  if (camera.is_orthographic) {
    camera.target_distance = 1;
    camera.frustum_height = static_cast<float>(2 * std::abs(read_required("ymag")));
    camera.far_plane = static_cast<float>(read_required("zfar"));
    if (read_required("xmag") != 0) {
      camera.aspect_ratio = std::abs(read_required("xmag") / read_required("ymag"));
    }
  } else {
    const float far_plane = projection["zfar"].as_float(0);
    camera.frustum_height = static_cast<float>(2 * exact::tan(read_required("yfov") / 2));
    camera.far_plane = far_plane > 0 ? far_plane : static_cast<float>(read_required("znear") * 1e7);
    camera.is_far_plane_adjustable = !(far_plane > 0);
    if (projection["aspectRatio"].as_float(0) > 0) {
      camera.aspect_ratio = read_required("aspectRatio");
    }
  }
  const bool is_valid = camera.frustum_height > 0 && camera.far_plane > camera.near_plane &&
                        (camera.near_plane > 0 || camera.is_orthographic);
  if (!is_valid) {
    json.throw_error("the camera has an empty field of view or depth range");
  }
  return camera;
}

Light read_gltf_light(const JsonValue& json, int node_index) {
  constexpr std::array<std::string_view, 3> types{"point", "directional", "spot"};
  const auto read_cosine = [&](std::string_view key, double default_angle) {
    const JsonValue angle = json["spot"][key];
    return static_cast<float>(exact::cos(angle ? angle.as_double() : default_angle));
  };
  return {.type = static_cast<LightType>(read_choice(json.get_required_member("type"), types, 0)),
          .node_index = node_index,
          .is_photometric = true,
          .intensity = vec3(json["intensity"].as_float(1)),
          .color = read_vec3(json["color"], vec3(1)),
          .range = json["range"].as_float(0),
          .cos_inner_angle = read_cosine("innerConeAngle", 0),
          .cos_outer_angle = read_cosine("outerConeAngle", pi / 4)};
}

}  // namespace animate
