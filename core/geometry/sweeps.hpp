#pragma once

#include "core/geometry/curves.hpp"

namespace animate {

// The profile must lie in the xy plane; its negated normal is the outward surface normal. Both
// functions throw UnlocatedInputError for a non-planar profile, or if the mesh would exceed the
// vertex limit.

// Revolves the profile about +y.
Mesh make_surface_of_revolution(const Curve& profile, int step_count);

// Maps the profile's x to the path's normal and its y to the binormal. `has_caps` closes the ends
// of an open path.
Mesh make_swept_surface(const Curve& profile, const Curve& path, bool has_caps);

}  // namespace animate
