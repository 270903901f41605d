#pragma once

#include <span>
#include <vector>

#include "core/physics/collision/collider.hpp"

namespace animate {

// A collider as the spring integrators see it: fixed at its end-of-frame pose for every substep.
struct StaticCollider {
  ColliderShape shape;  // in world units
  mat4 rigid_transform{1};
  float bounding_radius = 0;  // about its origin
};

// The colliders that act on body `body_index`, in order. Omits those whose x extent is not above 0.
std::vector<StaticCollider> make_static_colliders(std::span<const Collider> colliders,
                                                  size_t body_index);

}  // namespace animate
