#pragma once

#include <array>
#include <string_view>

#include "core/base/math.hpp"

namespace animate {

// Axis indices in order of application: {0, 1, 2} is rotate_z * rotate_y * rotate_x.
using RotationOrder = std::array<int, 3>;
inline constexpr RotationOrder default_rotation_order{0, 1, 2};

// Accepts the permutations of "xyz", and "yaw_pitch_roll". Throws UnlocatedInputError otherwise.
RotationOrder parse_rotation_order(std::string_view name);

// `angles` are in radians about x, y and z, whatever the order.
mat4 make_euler_rotation(vec3 angles, const RotationOrder& order);

// The scale is separate because colliders need an orthonormal basis.
struct Transform {
  mat4 rigid_transform{1};
  vec3 scale{1};

  mat4 to_matrix() const {
    return {rigid_transform[0] * scale.x, rigid_transform[1] * scale.y,
            rigid_transform[2] * scale.z, rigid_transform[3]};
  }
};

}  // namespace animate
