#include "core/physics/mass_spring/static_collider.hpp"

#include <optional>

namespace animate {
namespace {

// A nonuniformly scaled sphere stays a sphere, with the scale of its x axis.
std::optional<StaticCollider> make_static_collider(const SphereShape& sphere,
                                                   const ColliderPose& pose) {
  const vec2 radii = sphere.radius * abs(vec2(pose.scale));
  if (radii.x > 0) return StaticCollider{SphereShape{radii.x}, pose.rigid_transform, length(radii)};
  return std::nullopt;
}

std::optional<StaticCollider> make_static_collider(const QuadShape& quad,
                                                   const ColliderPose& pose) {
  const vec2 half_extents = quad.half_extents * abs(vec2(pose.scale));
  if (half_extents.x > 0) {
    return StaticCollider{QuadShape{half_extents}, pose.rigid_transform, length(half_extents)};
  }
  return std::nullopt;
}

}  // namespace

std::vector<StaticCollider> make_static_colliders(std::span<const Collider> colliders,
                                                  size_t body_index) {
  std::vector<StaticCollider> static_colliders;
  for (const Collider& collider : colliders) {
    if (collider.owner_body_index == body_index) continue;
    const auto scaled =
        std::visit([&](const auto& shape) { return make_static_collider(shape, collider.pose); },
                   collider.shape);
    if (scaled) static_colliders.push_back(*scaled);
  }
  return static_colliders;
}

}  // namespace animate
