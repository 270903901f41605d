#pragma once

#include <span>
#include <vector>

#include "core/base/math.hpp"

namespace animate {

// With `automatic`, a model that float32 would quantize is stored relative to a local origin.
enum class OriginMode { zero, automatic };

// The center of the bounds, rounded to float32, if it is far from zero relative to their size.
// Otherwise zero.
vec3 choose_local_origin(std::span<const dvec3> positions, OriginMode mode);

std::vector<vec3> subtract_origin(std::span<const dvec3> positions, vec3 origin);

}  // namespace animate
