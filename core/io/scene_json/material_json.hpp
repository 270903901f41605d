#pragma once

#include "core/io/load_context.hpp"

namespace animate {

// Adds a Blinn-Phong material with its channels, and returns its index.
int read_material(const JsonValue& json, LoadContext& context, SceneGraph& graph);

}  // namespace animate
