#pragma once

#include <span>
#include <vector>

#include "core/base/math.hpp"

namespace animate {

// For each position, the lowest index of an exactly equal one. Takes expected linear time.
std::vector<int> find_first_equal_positions(std::span<const vec3> positions);

}  // namespace animate
