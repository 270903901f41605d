#include <spng.h>

#include <cstdlib>
#include <memory>
#include <random>

#include "core/image/decode.hpp"
#include "core/image/decode_png_kernel.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

Image make_png_noise(ivec2 size, int channel_count, unsigned modulus) {
  std::mt19937 random(size.x);
  Image image(size, Rgba8(255));
  for (Rgba8& pixel : image.pixels) {
    for (int channel = 0; channel < channel_count; ++channel) pixel[channel] = random() % modulus;
    if (channel_count == 1) pixel.g = pixel.b = pixel.r;
  }
  return image;
}

std::string encode_with_spng(const Image& image, int channel_count, int filter_choice) {
  std::vector<uint8_t> samples;
  for (const Rgba8& pixel : image.pixels) samples.append_range(std::span(&pixel.r, channel_count));
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(SPNG_CTX_ENCODER),
                                                                    spng_ctx_free);
  constexpr std::array<uint8_t, 5> color_types{
      0, SPNG_COLOR_TYPE_GRAYSCALE, 0, SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
  spng_ihdr header{static_cast<uint32_t>(image.size.x), static_cast<uint32_t>(image.size.y), 8,
                   color_types[channel_count]};
  spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_option(context.get(), SPNG_FILTER_CHOICE, filter_choice);
  spng_set_ihdr(context.get(), &header);
  int status = spng_encode_image(context.get(), samples.data(), samples.size(), SPNG_FMT_PNG,
                                 SPNG_ENCODE_FINALIZE);
  REQUIRE(status == 0);
  size_t size = 0;
  const std::unique_ptr<void, decltype(&std::free)> bytes(
      spng_get_png_buffer(context.get(), &size, &status), std::free);
  return {static_cast<const char*>(bytes.get()), size};
}

TEST_CASE("try_decode_png_pixels reverses every filter on every SIMD target") {
  const int channel_count = GENERATE(1, 3, 4);
  const int filter_choice =
      GENERATE(SPNG_FILTER_CHOICE_NONE, SPNG_FILTER_CHOICE_SUB, SPNG_FILTER_CHOICE_UP,
               SPNG_FILTER_CHOICE_AVG, SPNG_FILTER_CHOICE_PAETH, SPNG_FILTER_CHOICE_ALL);
  // Few distinct values give ties in the Paeth predictor.
  const unsigned modulus = GENERATE(6, 256);
  CAPTURE(channel_count, filter_choice, modulus);
  const Image expected = make_png_noise({67, 31}, channel_count, modulus);
  const std::string png = encode_with_spng(expected, channel_count, filter_choice);
  for_each_simd_target([&](const std::string& /*target*/) {
    Image actual(expected.size, Rgba8(0));
    CHECK(try_decode_png_pixels(png, channel_count, actual));
    CHECK(actual == expected);
  });
}

TEST_CASE("try_decode_png_pixels reads several bands from many IDAT chunks") {
  const Image expected = make_png_noise({501, 300}, 3, 256);
  Image actual(expected.size, Rgba8(0));
  CHECK(try_decode_png_pixels(encode_with_spng(expected, 3, SPNG_FILTER_CHOICE_ALL), 3, actual));
  CHECK(actual == expected);
}

TEST_CASE("try_decode_png_pixels rejects a change to any byte of the pixel data") {
  const std::string png = encode_with_spng(make_png_noise({5, 4}, 3, 6), 3, SPNG_FILTER_CHOICE_UP);
  Image image({5, 4}, Rgba8(0));
  for (size_t offset = png.find("IDAT"); offset < png.rfind("IEND") - 4; ++offset) {
    std::string corrupt = png;
    corrupt[offset] ^= 0x10;
    CHECK_FALSE(try_decode_png_pixels(corrupt, 3, image));
    CHECK_FALSE(try_decode_png_pixels(png.substr(0, offset), 3, image));
  }
  std::string corrupt = png;
  corrupt[png.find("IDAT") + 20] ^= 0x10;
  CHECK_CONTAINS(capture_input_error([&] { decode_png(corrupt); }), "not a valid PNG");
}

}  // namespace
}  // namespace animate
