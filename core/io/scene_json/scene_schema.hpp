#pragma once

#include <span>
#include <string>
#include <string_view>

namespace animate {

// The JSON Schema of scene files: scene.schema.json.in, completed from the scene option table.
std::string make_scene_schema();

// The keys that the schema lists for an entry of its "$defs", such as "scene" or "mesh".
std::span<const std::string_view> get_schema_keys(std::string_view definition);

}  // namespace animate
