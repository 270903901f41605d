#pragma once

#include "core/io/load_context.hpp"

namespace animate {

// Reads "lights", which replaces the lights of the scene's models, then "environment" and
// "ambient", and adds the automatic lights. The scene's objects, camera and settings must have been
// read.
void read_lighting(const JsonValue& root, LoadContext& context, Scene& scene);

}  // namespace animate
