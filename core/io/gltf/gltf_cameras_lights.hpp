#pragma once

#include "core/io/json/json.hpp"
#include "core/scene/camera.hpp"
#include "core/scene/light.hpp"

namespace animate {

Camera read_gltf_camera(const JsonValue& json, int node_index);

// An element of KHR_lights_punctual's array.
Light read_gltf_light(const JsonValue& json, int node_index);

}  // namespace animate
