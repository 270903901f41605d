#include "core/animation/transform.hpp"

#include "core/base/strings.hpp"

namespace animate {

RotationOrder parse_rotation_order(std::string_view name) {
  constexpr std::array<std::string_view, 7> names{"xyz", "xzy", "yxz",           "yzx",
                                                  "zxy", "zyx", "yaw_pitch_roll"};
  // With +y up: roll about z, then pitch about x, then yaw about y.
  const std::string_view axes = parse_choice_index(name, names) + 1 == names.size() ? "zxy" : name;
  return {axes[0] - 'x', axes[1] - 'x', axes[2] - 'x'};
}

mat4 make_euler_rotation(vec3 angles, const RotationOrder& order) {
  const auto rotate = [&](int step) {
    return make_axis_rotation(order[step], angles[order[step]]);
  };
  return rotate(2) * rotate(1) * rotate(0);
}

}  // namespace animate
