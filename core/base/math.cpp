#include "core/base/math.hpp"

#include <cmath>

#include "core/base/exact_math.hpp"

namespace animate {

mat4 make_look_at_transform(vec3 origin, vec3 up, vec3 forward) {
  const vec3 z = normalize_or_zero(forward);
  const vec3 x = normalize_or_zero(cross(up, z));
  const vec3 y = normalize_or_zero(cross(z, x));
  return {vec4(x, 0), vec4(y, 0), vec4(z, 0), vec4(origin, 1)};
}

mat4 make_basis_from_z(vec3 origin, vec3 forward) {
  return make_look_at_transform(
      origin, std::abs(normalize_or_zero(forward).y) < 0.9F ? vec3(0, 1, 0) : vec3(1, 0, 0),
      forward);
}

mat4 make_axis_rotation(int axis, double radians) {
  const int first_axis = (axis + 1) % 3;
  const int second_axis = (axis + 2) % 3;
  mat4 rotation(1);
  if (radians == 0) return rotation;
  rotation[first_axis][first_axis] = rotation[second_axis][second_axis] =
      static_cast<float>(exact::cos(radians));
  rotation[first_axis][second_axis] = static_cast<float>(exact::sin(radians));
  rotation[second_axis][first_axis] = -rotation[first_axis][second_axis];
  return rotation;
}

mat3 compute_normal_matrix(const mat4& matrix) {
  mat3 linear(matrix);
  // Prescaling keeps the cofactors within the range of float32 at extreme scales.
  const float scale = max_component(max(abs(linear[0]), max(abs(linear[1]), abs(linear[2]))));
  if (scale > 0) linear /= scale;
  const mat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]),
                       cross(linear[0], linear[1]));
  return dot(linear[0], cofactors[0]) < 0 ? -cofactors : cofactors;
}

Aabb compute_bounds(std::span<const vec3> points) {
  Aabb bounds;
  for (const vec3 point : points) bounds.expand(point);
  return bounds;
}

}  // namespace animate
