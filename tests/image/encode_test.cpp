#include "core/image/encode.hpp"

#include <spng.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <random>
#include <set>
#include <utility>

#include "core/base/hash.hpp"
#include "core/image/quantize.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

// Independent of decode_png's fast path. libspng verifies the CRCs, and zlib the Adler-32 checksum.
Image decode_with_spng(const std::string& png) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(0), spng_ctx_free);
  spng_ihdr header{};
  REQUIRE(spng_set_png_buffer(context.get(), png.data(), png.size()) == 0);
  REQUIRE(spng_get_ihdr(context.get(), &header) == 0);
  Image image({header.width, header.height}, Rgba8(0));
  REQUIRE(spng_decode_image(context.get(), image.pixels.data(),
                            std::span(image.pixels).size_bytes(), SPNG_FMT_RGBA8, 0) == 0);
  REQUIRE(spng_decode_chunks(context.get()) == 0);
  return image;
}

void check_png_round_trip(Image image) {
  for (const PixelFormat format : {PixelFormat::rgba, PixelFormat::rgb}) {
    CAPTURE(image.size.x, image.size.y, format);
    const std::string png = encode_png(image, format);
    for_each_simd_target([&](const std::string& target) {
      CAPTURE(target);
      CHECK(hash_bytes(encode_png(image, format)) == hash_bytes(png));
    });
    if (format == PixelFormat::rgb) {
      for (Rgba8& pixel : image.pixels) pixel.a = 255;
    }
    CHECK(decode_with_spng(png) == image);
  }
}

// Each row is the row above plus runs, of up to `max_run_length` pixels, of zero, gray or a color.
Image make_run_image(ivec2 size, uint32_t max_run_length) {
  std::mt19937 random(max_run_length);
  Image image(size, Rgba8(0));
  for (size_t index = 0; index < image.pixels.size();) {
    const auto color = std::bit_cast<Rgba8>(static_cast<uint32_t>(random()));
    const Rgba8 change = std::array{Rgba8(0), Rgba8(color.r), color}[random() % 3];
    const size_t end = std::min(image.pixels.size(), index + 1 + random() % max_run_length);
    for (; index < end; ++index) {
      const bool has_row_above = std::cmp_greater_equal(index, size.x);
      image.pixels[index] = change + (has_row_above ? image.pixels[index - size.x] : Rgba8(0));
    }
  }
  return image;
}

Image make_noise_image(ivec2 size) {
  std::mt19937 random(size.x);
  Image image(size, Rgba8(0));
  for (Rgba8& pixel : image.pixels) pixel = std::bit_cast<Rgba8>(static_cast<uint32_t>(random()));
  return image;
}

TEST_CASE("encode_png round-trips uniform rows and noise of every width up to 180") {
  for (int width = 1; width <= 180; ++width) {
    check_png_round_trip(Image({width, 1}, Rgba8(0)));
    check_png_round_trip(Image({width, 2}, Rgba8(1, 2, 3, 4)));
    check_png_round_trip(make_noise_image({width, 2}));
  }
}

TEST_CASE("encode_png round-trips one nonzero channel at every offset of a row") {
  constexpr int width = 200;
  Image image({width, 8 * width}, Rgba8(0));
  for (int offset = 0; offset < 4 * width; ++offset) {
    image.get_row(2 * offset)[offset / 4][offset % 4] = 7;
  }
  check_png_round_trip(image);
}

TEST_CASE("encode_png round-trips short and long runs in images of several blocks") {
  const uint32_t max_run_length = GENERATE(2U, 5U, 30U, 200U, 5000U);
  check_png_round_trip(make_run_image({333, 300}, max_run_length));
  check_png_round_trip(make_run_image({16384, 5}, max_run_length));
  check_png_round_trip(make_run_image({1, 16384}, max_run_length));
}

TEST_CASE("encode_png limits the code length for exponentially distributed bytes") {
  std::mt19937 random(1);
  Image image({16384, 1}, Rgba8(0));
  for (Rgba8& pixel : image.pixels) {
    for (int channel = 0; channel < 4; ++channel) pixel[channel] = std::countr_zero(random());
  }
  check_png_round_trip(image);
}

TEST_CASE("encode_png expands noise by under 1 percent and shrinks a uniform image 200 times") {
  const Image noise = make_noise_image({512, 512});
  check_png_round_trip(noise);
  CHECK(encode_png(noise, PixelFormat::rgba).size() < 512 * 512 * 4 * 101 / 100);
  CHECK(encode_png(Image({512, 512}, Rgba8(9, 8, 7, 255)), PixelFormat::rgb).size() <
        512 * 512 * 3 / 200);
}

TEST_CASE("encode_png writes the pinned bytes on every SIMD target") {
  const Image short_runs = make_run_image({333, 300}, 5);
  const Image long_runs = make_run_image({512, 512}, 400);
  for_each_simd_target([&](const std::string& target) {
    CAPTURE(target);
    CHECK(hash_bytes(encode_png(short_runs, PixelFormat::rgb)) == 0xae1aeb1be3c58768);
    CHECK(hash_bytes(encode_png(short_runs, PixelFormat::rgba)) == 0x62576b3e85516f16);
    CHECK(hash_bytes(encode_png(long_runs, PixelFormat::rgb)) == 0xa5feae10884fecaf);
    CHECK(hash_bytes(encode_png(long_runs, PixelFormat::rgba)) == 0x4648962751b8037c);
  });
}

TEST_CASE("quantize_colors keeps up to 255 colors and transparent pixels exactly") {
  const int color_count = GENERATE(0, 1, 2, 255);
  std::vector<Rgba8> pixels(3, Rgba8(0));
  for (int i = 0; i < 4 * color_count; ++i) pixels.emplace_back(9, i / 2 % color_count, 200, 255);
  const IndexedImage image = quantize_colors(pixels);
  CHECK(image.indices[0] == IndexedImage::transparent_index);
  CHECK(std::ranges::equal(pixels, image.indices, {}, {},
                           [&](uint8_t index) { return image.palette[index]; }));
}

TEST_CASE("quantize_colors approximates a gradient of 65536 colors like a 16 x 16 grid") {
  std::vector<Rgba8> pixels(65536);
  for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = {i % 256, i / 256, 0, 255};
  const IndexedImage image = quantize_colors(pixels);
  CHECK(std::set(std::from_range, image.indices).size() == 255);
  double squared_error = 0;
  for (size_t i = 0; i < pixels.size(); ++i) {
    const vec4 error = vec4(pixels[i]) - vec4(image.palette[image.indices[i]]);
    squared_error += dot(error, error);
  }
  // Each of two channels is uniform over 16 levels, with a variance of 16^2 / 12.
  CHECK(squared_error / 65536 < 1.05 * 2 * 16 * 16 / 12);
}

}  // namespace
}  // namespace animate
