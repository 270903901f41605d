#include "core/image/compare.hpp"

#include <algorithm>

#include "tests/support/catch.hpp"

namespace animate {
namespace {

constexpr Rgba8 backdrop{50, 50, 50, 255};
constexpr Rgba8 gold{255, 215, 0, 255};

Image draw_rectangle(Image image, ivec2 origin, ivec2 size, Rgba8 color) {
  for (int y = 0; y < size.y; ++y) {
    std::fill_n(image.get_row(origin.y + y) + origin.x, size.x, color);
  }
  return image;
}

Image draw_point(Image image, ivec2 position, Rgba8 color = gold) {
  return draw_rectangle(std::move(image), position, ivec2(1), color);
}

// Has 1600 edges, none of them beyond x = 420.
Image make_square_image(ivec2 offset = ivec2(0)) {
  return draw_rectangle(Image({512, 512}, backdrop), offset + 10, ivec2(400), {200, 0, 0, 255});
}

std::string get_failure(const Image& expected, const Image& actual, const Tolerance& limits = {}) {
  return compare_images(expected, actual, limits).failure_message.value_or("match");
}

TEST_CASE("compare_images accepts a point that moves one pixel and rejects one that moves two") {
  const ivec2 step = GENERATE(ivec2(1, 0), ivec2(0, -1), ivec2(-1, 1));
  const ivec2 position(450, 450);
  const Image expected = draw_point(make_square_image(), position);
  const Image moved = draw_point(make_square_image(), position + step);
  CHECK(get_failure(expected, moved) == "match");
  CHECK_CONTAINS(get_failure(expected, moved, {.max_channel_difference = 0}), "0 allowed");
  CHECK_CONTAINS(get_failure(expected, moved, {2, parse_pixel_threshold("1")}), "1 allowed");
  CHECK_CONTAINS(get_failure(expected, draw_point(make_square_image(), position + 2 * step)),
                 "2 that no neighboring pixel explains");
}

TEST_CASE("compare_images rejects one pixel that appears or vanishes or changes color") {
  const ivec2 position = GENERATE(ivec2(450, 450), ivec2(0, 0), ivec2(511, 511), ivec2(99, 99));
  const Image with_point = draw_point(make_square_image(), position);
  CHECK(get_failure(make_square_image(), with_point) != "match");
  CHECK(get_failure(with_point, make_square_image()) != "match");
  CHECK(get_failure(with_point, draw_point(with_point, position, {235, 198, 0, 255})) != "match");
  CHECK(get_failure(make_square_image(), with_point, {2, parse_pixel_threshold("1")}) == "match");
}

TEST_CASE("compare_images accepts anti-aliased displacements") {
  constexpr Rgba8 half_gold{152, 132, 25, 255};
  const Image image = make_square_image();
  CHECK(get_failure(image, draw_rectangle(image, {410, 20}, {1, 30}, {125, 25, 25, 255})) ==
        "match");
  CHECK(get_failure(draw_point(image, {450, 450}),
                    draw_rectangle(image, {450, 450}, {2, 1}, half_gold)) == "match");
}

TEST_CASE("compare_images rejects a shifted image and an edge that moves along its length") {
  CHECK(get_failure(make_square_image(), make_square_image({1, 0})) != "match");
  const Image image = make_square_image();
  CHECK_CONTAINS(get_failure(image, draw_rectangle(image, {410, 20}, {1, 53}, {200, 0, 0, 255})),
                 "too many");
  const Image empty({512, 512}, backdrop);
  CHECK_CONTAINS(get_failure(draw_rectangle(empty, {9, 9}, ivec2(8), gold),
                             draw_rectangle(empty, {10, 9}, ivec2(8), gold)),
                 "of the edges moved");
}

TEST_CASE("compare_images accepts a line segment that rounds to the next column") {
  const Image image = make_square_image();
  CHECK(get_failure(draw_rectangle(image, {450, 20}, {1, 35}, gold),
                    draw_rectangle(image, {451, 20}, {1, 35}, gold)) == "match");
}

TEST_CASE("compare_images rejects a change of shading over a gradient but accepts a pinhole") {
  Image gradient({512, 512}, backdrop);
  for (size_t i = 0; i < gradient.pixels.size(); ++i) {
    gradient.pixels[i] = Rgba8(glm::u8vec3(100 + i % 32 * 4), 255);
  }
  Image brighter = gradient;
  for (int i = 0; i < 9; ++i) brighter.get_row(9 + i / 3)[9 + i % 3] += Rgba8(4, 4, 4, 0);
  CHECK_CONTAINS(get_failure(gradient, brighter), "9 that no neighboring pixel explains");

  constexpr Rgba8 shadow{90, 90, 90, 255};
  const Image pinhole = draw_point(gradient, {9, 9}, shadow);
  CHECK(get_failure(gradient, pinhole) == "match");
  CHECK(get_failure(gradient, draw_point(gradient, {9, 9}, {136, 90, 90, 255})) != "match");
  CHECK(get_failure(gradient, draw_point(draw_point(pinhole, {9, 19}, shadow), {9, 29}, shadow)) !=
        "match");
}

TEST_CASE("compare_images accepts a faint pinhole in a flat surface but not in the background") {
  const Image image =
      draw_rectangle(Image({99, 99}, backdrop), {9, 9}, ivec2(30), {40, 60, 60, 255});
  CHECK(get_failure(image, draw_point(image, {20, 20}, {48, 72, 72, 255})) == "match");
  CHECK(get_failure(image, draw_point(image, {20, 20}, {60, 90, 90, 255})) != "match");
  CHECK(get_failure(image, draw_point(image, {60, 60}, {60, 60, 60, 255})) != "match");
}

TEST_CASE("compare_images ignores color under alpha 0 on every SIMD target") {
  const Image white({67, 3}, {255, 255, 255, 0});
  for_each_simd_target([&](const std::string& /*target*/) {
    CHECK(compare_images(white, Image({67, 3}, Rgba8(0)), {0}).max_difference == 0);
    CHECK(compare_images(white, Image({67, 3}, {0, 0, 0, 9}), {}).max_difference == 9);
  });
}

TEST_CASE("find_unexplained_pixels omits noise and compare_images reads only masked pixels") {
  const Image expected = draw_point(make_square_image(), {450, 450});
  const Image actual = draw_point(draw_point(make_square_image(), {451, 450}), {500, 0});
  PixelMask mask = find_unexplained_pixels(expected, actual, 2);
  CHECK(std::ranges::count(mask, 1) == 1);
  CHECK(mask[500] == 1);
  CHECK_FALSE(compare_images(expected, actual, {}, mask).is_match());
  for (uint8_t& is_selected : mask) is_selected ^= 1;
  CHECK(compare_images(expected, actual, {}, mask).is_match());
  CHECK(compare_images(expected, actual, {}, mask).differing_pixel_count == 2);
}

}  // namespace
}  // namespace animate
