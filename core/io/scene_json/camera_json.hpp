#pragma once

#include "core/io/load_context.hpp"

namespace animate {

// Reads the camera keys of the scene's root object. `scene` already holds its models' cameras.
void read_cameras(const JsonValue& root, LoadContext& context, Scene& scene);

}  // namespace animate
