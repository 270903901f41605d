#pragma once

#include "core/base/files.hpp"
#include "core/geometry/mesh.hpp"

namespace animate {

// The file's surfaces, or its curves as lines if it has none. A positive `step_count_override`
// replaces every step count.
Mesh parse_swp(const Path& file, std::string_view text, int step_count_override);

}  // namespace animate
