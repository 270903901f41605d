#pragma once

#include "core/geometry/mesh.hpp"
#include "core/io/load_context.hpp"

namespace animate {

// `shape` is a mesh's "curve", "revolve" or "sweep". A positive `step_count_override` replaces
// every step count.
Mesh read_curve_geometry(const JsonValue& shape, int step_count_override, LoadContext& context);

}  // namespace animate
