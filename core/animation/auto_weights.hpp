#pragma once

#include "core/animation/node.hpp"
#include "core/animation/skin.hpp"

namespace animate {

// Computes unnormalized skin weights from each vertex's distance to the bones. A bone is the
// segment from a joint to one of its children, and is driven by that joint.
SkinWeights compute_proximity_weights(std::span<const Node> joints, std::span<const mat4> bind_pose,
                                      std::span<const vec3> positions);

}  // namespace animate
