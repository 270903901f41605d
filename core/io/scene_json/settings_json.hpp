#pragma once

#include "core/io/load_context.hpp"

namespace animate {

// Both read keys of the scene's root object.
RenderSettings read_render_settings(const JsonValue& root, bool has_ground);
std::optional<GroundSettings> read_ground(const JsonValue& root, LoadContext& context);

}  // namespace animate
