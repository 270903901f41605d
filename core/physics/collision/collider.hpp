#pragma once

#include <optional>
#include <variant>

#include "core/base/math.hpp"

namespace animate {

// Centered on the collider's origin.
struct SphereShape {
  float radius = 1;
};

// One-sided, in the collider's xy plane and facing +z.
struct QuadShape {
  vec2 half_extents{1};
};

using ColliderShape = std::variant<SphereShape, QuadShape>;

// Local to world: `scale`, then `rigid_transform`, whose basis is orthonormal.
struct ColliderPose {
  mat4 rigid_transform{1};
  vec3 scale{1};
};

// A kinematic obstacle during one frame.
struct Collider {
  ColliderShape shape;
  ColliderPose previous_pose;  // at the start of the frame
  ColliderPose pose;           // at the end of the frame
  // Set if the collider belongs to a simulated object, whose own particles ignore it.
  std::optional<size_t> owner_body_index;
};

}  // namespace animate
