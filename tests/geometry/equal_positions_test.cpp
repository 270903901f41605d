#include "core/geometry/equal_positions.hpp"

#include <algorithm>
#include <random>

#include "tests/support/catch.hpp"

namespace animate {
namespace {

TEST_CASE("find_first_equal_positions matches a linear search and equates zeros of either sign") {
  constexpr std::array values{0.F, -0.F, 1.F, -1.F, 0.5F, 2.F, 1e-30F};
  std::mt19937 random(1);
  std::vector<vec3> positions(GENERATE(0, 1, 2, 500));
  std::vector<int> expected;
  for (vec3& position : positions) {
    for (int axis = 0; axis < 3; ++axis) position[axis] = values[random() % values.size()];
    expected.push_back(
        static_cast<int>(std::ranges::find(positions, position) - positions.begin()));
  }
  CHECK(find_first_equal_positions(positions) == expected);
}

}  // namespace
}  // namespace animate
