#include <random>

#include "core/image/compare.hpp"
#include "core/image/decode.hpp"
#include "core/image/encode.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

constexpr Rgba8 gray{50, 50, 50, 255};

Image fill_square(Image image, ivec2 origin, int size, Rgba8 color) {
  for (int y = 0; y < size; ++y) std::fill_n(image.get_row(origin.y + y) + origin.x, size, color);
  return image;
}

TEST_CASE("encode_png and decode_png round-trip images of random sizes") {
  std::mt19937 random(GENERATE(range(0U, 12U)));
  const auto format = GENERATE(PixelFormat::rgb, PixelFormat::rgba);
  Image image({1 + random() % 150, 1 + random() % 90}, gray);
  const auto noise_period = 1 + random() % 5;
  for (Rgba8& pixel : image.pixels) {
    if (random() % noise_period == 0) {
      pixel = Rgba8(random(), random(), random(), format == PixelFormat::rgb ? 255 : random());
    }
  }
  for_each_simd_target([&](const std::string& /*target*/) {
    CHECK(decode_png(encode_png(image, format)) == image);
  });
}

TEST_CASE("read_png expands grayscale to opaque RGBA") {
  CHECK(read_png(ANIMATE_SOURCE "/tests/scenes/assets/grey.png").pixels ==
        std::vector<Rgba8>{{0, 0, 0, 255}, {128, 128, 128, 255}, Rgba8(255)});
}

TEST_CASE("compare_images computes the same differences on every SIMD target") {
  std::mt19937 random(3);
  Image first({131, 7}, gray);
  Image second = first;
  int64_t differing_count = 0;
  for (size_t i = 0; i < first.pixels.size(); ++i) {
    const int difference = static_cast<int>(random() % 6);
    (i % 2 == 0 ? first : second).pixels[i][static_cast<int>(random() % 4)] -= difference;
    differing_count += difference > 2 ? 1 : 0;
  }
  for_each_simd_target([&](const std::string& /*target*/) {
    CHECK(compare_images(first, second, {}).differing_pixel_count == differing_count);
    CHECK(compare_images(first, second, {}).max_difference == 5);
  });
}

TEST_CASE("decode_png rejects truncated and empty data") {
  const std::string png = encode_png(Image({40, 40}, gray), PixelFormat::rgb);
  CHECK_CONTAINS(capture_input_error([&] { decode_png(png.substr(0, png.size() / 2)); }),
                 "not a valid PNG");
  CHECK_CONTAINS(capture_input_error([] { decode_png(""); }), "not a valid PNG");
}

TEST_CASE("compare_images checks every channel and max_pixels replaces the default thresholds") {
  const Image image({100, 100}, gray);
  CHECK(compare_images(image, Image({100, 100}, {52, 48, 50, 253}), {}).differing_pixel_count == 0);
  CHECK(compare_images(image, Image({100, 100}, {50, 50, 50, 252}), {}).differing_pixel_count ==
        10'000);
  const Image patched = fill_square(image, {5, 5}, 10, Rgba8(0));
  CHECK(compare_images(image, patched, {2, parse_pixel_threshold("1%")}).is_match());
  CHECK_FALSE(compare_images(image, patched, {2, parse_pixel_threshold("99")}).is_match());
  CHECK_FALSE(compare_images(image, Image({100, 99}, gray), {255, parse_pixel_threshold("100%")})
                  .is_match());
}

}  // namespace
}  // namespace animate
