#include "core/geometry/local_origin.hpp"

namespace animate {

vec3 choose_local_origin(std::span<const dvec3> positions, OriginMode mode) {
  // Up to this ratio, float32 retains 18 of its 24 bits for the model's shape.
  constexpr double max_distance_to_size_ratio = 64;
  if (mode == OriginMode::zero || positions.empty()) return vec3(0);
  dvec3 minimum = positions.front();
  dvec3 maximum = minimum;
  for (const dvec3& position : positions) {
    minimum = glm::min(minimum, position);
    maximum = glm::max(maximum, position);
  }
  const dvec3 center = (minimum + maximum) / 2.0;
  const double size = length(maximum - minimum);
  return size > 0 && length(center) > max_distance_to_size_ratio * size ? vec3(center) : vec3(0);
}

std::vector<vec3> subtract_origin(std::span<const dvec3> positions, vec3 origin) {
  std::vector<vec3> local_positions;
  local_positions.reserve(positions.size());
  for (const dvec3& position : positions) local_positions.emplace_back(position - dvec3(origin));
  return local_positions;
}

}  // namespace animate
