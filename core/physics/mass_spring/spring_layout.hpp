#pragma once

#include <algorithm>
#include <cmath>

#include "core/physics/mass_spring/mass_spring_system.hpp"

namespace animate {

// Particles per tile. A tile's spring forces fit in the L1 cache.
inline constexpr size_t tile_size = 64;

// Adding a padding spring's ±0 changes only a sum of -0, which requires an initial term of -0. The
// same condition permits swapping a spring's endpoints, which negates its force exactly except for
// the sign of zeros.
inline bool has_negative_zero_weight(const MassSpringSystem& system) {
  return std::ranges::any_of(system.masses, [&](float mass) {
    const vec3 weight = system.settings.gravity * mass;
    const auto is_negative_zero = [](float component) {
      return component == 0 && std::signbit(component);
    };
    return mass > 0 && std::any_of(&weight.x, &weight.x + 3, is_negative_zero);
  });
}

}  // namespace animate
