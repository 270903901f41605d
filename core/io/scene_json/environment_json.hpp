#pragma once

#include "core/io/load_context.hpp"

namespace animate {

// Reads "environment" and "ambient". The scene's objects must have been read. `has_own_lights` is
// whether the scene or a model has lights other than the automatic ones.
void read_environment(const JsonValue& root, bool has_own_lights, LoadContext& context,
                      Scene& scene);

}  // namespace animate
