#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <numbers>
#include <span>

namespace animate {

using glm::dvec3, glm::ivec2, glm::ivec3, glm::ivec4, glm::mat3, glm::mat4, glm::quat, glm::vec2,
    glm::vec3, glm::vec4;

inline constexpr double pi = std::numbers::pi;

// Divides by the length, as the scene format specifies; glm::normalize multiplies by a reciprocal,
// which rounds differently. Returns zero for a zero vector.
template <class Scalar>
glm::vec<3, Scalar> normalize_or_zero(const glm::vec<3, Scalar>& vector) {
  const Scalar magnitude = length(vector);
  return magnitude == 0 ? glm::vec<3, Scalar>(0) : vector / magnitude;
}

inline vec3 transform_point(const mat4& matrix, vec3 point) {
  return matrix * vec4(point, 1);
}

inline float max_component(vec3 vector) {
  return glm::max(vector.x, glm::max(vector.y, vector.z));
}

// The rigid transform whose z axis is `forward` and whose y axis is `up` orthogonalized against it.
mat4 make_look_at_transform(vec3 origin, vec3 up, vec3 forward);

// As make_look_at_transform, with an arbitrary up vector that is not parallel to `forward`.
mat4 make_basis_from_z(vec3 origin, vec3 forward);

// A rotation about a coordinate axis (0, 1 or 2). The sine and cosine are computed in double
// precision and rounded, so that collider transforms do not depend on the math library.
mat4 make_axis_rotation(int axis, double radians);

// The inverse transpose of `matrix` up to a positive scale, computed from cofactors, so that it is
// defined for singular matrices too.
mat3 compute_normal_matrix(const mat4& matrix);

struct Aabb {
  vec3 min{std::numeric_limits<float>::infinity()};
  vec3 max{-std::numeric_limits<float>::infinity()};

  bool empty() const { return min.x > max.x; }
  vec3 center() const { return empty() ? vec3(0) : (min + max) / 2.F; }
  vec3 size() const { return empty() ? vec3(0) : max - min; }
  vec3 get_corner(int index) const {
    return mix(min, max, notEqual(index & ivec3(1, 2, 4), ivec3(0)));
  }
  void expand(vec3 point) {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }
  void expand(const Aabb& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
};

Aabb compute_bounds(std::span<const vec3> points);

}  // namespace animate
