#pragma once

#include "core/io/load_context.hpp"

namespace animate {

// The document of a scene file, or a generated preview scene for a standalone asset.
JsonDocument& load_scene_document(const Path& file, LoadContext& context);

}  // namespace animate
