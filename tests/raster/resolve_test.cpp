#include "core/render/resolve.hpp"

#include <random>

#include "tests/support/catch.hpp"

namespace animate {
namespace {

TEST_CASE("resolve_color matches a scalar box filter and writes only the flipped region") {
  const int factor = GENERATE(range(1, 17));
  // Values near 255 give the largest sums, which must not overflow.
  const int min_value = GENERATE(0, 254);
  CAPTURE(factor, min_value);
  const Rect region{{2, 1}, {39, 6}};
  const ivec2 sample_size = region.size() * factor;
  std::mt19937 random(factor);
  std::uniform_int_distribution<int> distribution(min_value, 255);
  std::vector<Rgba8> samples(static_cast<size_t>(sample_size.x) * sample_size.y);
  for (Rgba8& sample : samples) {
    for (int channel = 0; channel < 4; ++channel) sample[channel] = distribution(random);
  }

  Image expected({41, 9}, Rgba8(128));
  Image actual = expected;
  const int sample_count = factor * factor;
  for (int y = 0; y < region.size().y; ++y) {
    for (int x = 0; x < region.size().x; ++x) {
      glm::ivec4 sum(0);
      for (int i = 0; i < sample_count; ++i) {
        sum += glm::ivec4(
            samples[(y * factor + i / factor) * sample_size.x + x * factor + i % factor]);
      }
      expected.get_row(expected.size.y - 1 - region.min.y - y)[region.min.x + x] =
          Rgba8((sum + sample_count / 2) / sample_count);
    }
  }
  resolve_color<vec4>({nullptr, samples.data(), static_cast<size_t>(sample_size.x)},
                      {.supersampling_factor = factor, .targets = {.has_display = true}}, {},
                      region, actual);
  CHECK(actual == expected);
}

}  // namespace
}  // namespace animate
