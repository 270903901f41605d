#include "core/evaluation/kdop.hpp"

#include <algorithm>
#include <random>

#include "tests/support/catch.hpp"

namespace animate {
namespace {

TEST_CASE("KDop26 keeps the first support point of each direction on every SIMD target") {
  std::mt19937 random(1);
  std::vector<vec3> points(300);
  for (vec3& point : points) point = vec3(ivec3{random() % 9, random() % 9, random() % 9} - 4);
  for_each_simd_target([&](const std::string& /*target*/) {
    KDop26 kdop;
    CHECK(kdop.get_points().empty());
    kdop.expand(std::span(points).first(7));
    kdop.expand(std::span(points).subspan(7));
    for (int code = 0; code < 27; ++code) {
      const vec3 direction(ivec3(code % 3, code / 3 % 3, code / 9) - 1);
      if (direction == vec3(0)) continue;
      const vec3 expected =
          *std::ranges::max_element(points, {}, [&](vec3 point) { return dot(point, direction); });
      CHECK(std::ranges::contains(kdop.get_points(), expected));
    }
  });
}

}  // namespace
}  // namespace animate
