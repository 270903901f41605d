#pragma once

#include "core/io/scene_json/overrides.hpp"
#include "core/scene/scene.hpp"

namespace animate {

// Reads a scene file, or makes a scene that shows a single asset. Throws InputError.
Scene load_scene(const Path& file, const Overrides& overrides = {});

}  // namespace animate
