#include "core/image/mipmap.hpp"

#include <cmath>
#include <glm/gtc/color_space.hpp>
#include <random>

#include "tests/support/catch.hpp"

namespace animate {
namespace {

TEST_CASE("generate_next_mip_level averages in linear space and skips the middle of odd sizes") {
  const ivec2 size = GENERATE(ivec2(1, 6), ivec2(7, 1), ivec2(3, 3), ivec2(64, 2), ivec2(45, 11));
  const bool is_srgb = GENERATE(false, true);
  CAPTURE(size.x, size.y, is_srgb);
  std::mt19937 random(1);
  Image image(size, Rgba8(0));
  for (Rgba8& pixel : image.pixels) pixel = Rgba8(random(), random(), random(), random());
  const Image level = generate_next_mip_level(image, is_srgb);
  REQUIRE(level.size == max(size / 2, 1));
  for (int index = 0; index < std::ssize(level.pixels); ++index) {
    const ivec2 doubled = 2 * ivec2(index % level.size.x, index / level.size.x);
    const ivec2 corner = doubled + ivec2(greaterThanEqual(doubled, level.size)) * (size % 2);
    vec4 sum(0);
    for (int i = 0; i < 4; ++i) {
      const ivec2 source = min(corner + ivec2(i % 2, i / 2), size - 1);
      const vec4 value = image.get_row(source.y)[source.x];
      sum += is_srgb ? vec4(convertSRGBToLinear(vec3(value) / 255.F), value.a) : value;
    }
    const vec4 mean = sum / 4.F;
    const Rgba8 actual = level.pixels[index];
    CHECK(actual.a == std::nearbyint(mean.a));
    if (is_srgb) {
      CHECK_NEAR(actual, 255.F * convertLinearToSRGB(vec3(mean)), 1.2F);
    } else {
      CHECK(vec3(actual) == roundEven(vec3(mean)));
    }
  }
}

}  // namespace
}  // namespace animate
