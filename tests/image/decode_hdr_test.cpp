#include "core/image/decode_hdr.hpp"

#include "tests/support/catch.hpp"

namespace animate {
namespace {

std::string make_hdr_file(std::string_view resolution, std::initializer_list<uint8_t> pixel_data) {
  return std::format("#?RADIANCE\n# comment\nFORMAT=32-bit_rle_rgbe\n\n{}\n", resolution) +
         std::string(pixel_data.begin(), pixel_data.end());
}

// Each channel of the scanline is one run, except green, which is a literal and a run.
std::string make_planar_hdr_file() {
  return make_hdr_file("-Y 1 +X 8", {2, 2, 0, 8, 136, 128, 2, 64, 32, 134, 0, 136, 192, 136, 130});
}

std::string capture_hdr_error(const std::string& bytes) {
  return capture_input_error([&] { decode_hdr(bytes); });
}

TEST_CASE("decode_hdr reads planar run-length encoding") {
  const HdrImage image = decode_hdr(make_planar_hdr_file());
  REQUIRE(image.size == ivec2(8, 1));
  CHECK(image.get_texel(0, 0) == vec4(2, 1, 3, 0));
  CHECK(image.get_texel(1, 0) == vec4(2, 0.5F, 3, 0));
  CHECK(image.get_texel(7, 0) == vec4(2, 0, 3, 0));
}

TEST_CASE("decode_hdr reads interleaved pixels with runs and extreme exponents") {
  const HdrImage image = decode_hdr(
      make_hdr_file("-Y 1 +X 5", {128, 0, 0, 129, 1, 1, 1, 2, 9, 9, 9, 0, 255, 255, 255, 255}));
  CHECK(image.get_texel(2, 0) == vec4(1, 0, 0, 0));
  CHECK(image.get_texel(3, 0) == vec4(0));
  CHECK(image.get_texel(4, 0).x == 255 * 0x1p119F);
}

TEST_CASE("decode_hdr applies the orientation of the resolution string") {
  const auto decode_red_channel = [](std::string_view resolution) {
    const HdrImage image = decode_hdr(
        make_hdr_file(resolution, {1, 0, 0, 136, 2, 0, 0, 136, 3, 0, 0, 136, 4, 0, 0, 136}));
    return vec4(image.texels[0].x, image.texels[1].x, image.texels[2].x, image.texels[3].x);
  };
  CHECK(decode_red_channel("-Y 2 +X 2") == vec4(1, 2, 3, 4));
  CHECK(decode_red_channel("+Y 2 +X 2") == vec4(3, 4, 1, 2));
  CHECK(decode_red_channel("-Y 2 -X 2") == vec4(2, 1, 4, 3));
  CHECK(decode_red_channel("+X 2 -Y 2") == vec4(1, 3, 2, 4));
}

TEST_CASE("decode_hdr rejects every truncation of a file") {
  const std::string bytes = make_planar_hdr_file();
  for (size_t size = 2; size < bytes.size(); ++size) {
    CHECK_CONTAINS(capture_hdr_error(bytes.substr(0, size)), "truncated");
  }
}

TEST_CASE("decode_hdr rejects corrupt data and sizes over the limits") {
  CHECK_CONTAINS(capture_hdr_error(""), "#?RADIANCE");
  CHECK_CONTAINS(capture_hdr_error("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"), "only FORMAT");
  CHECK_CONTAINS(capture_hdr_error(make_hdr_file("-Y 0 +X 8", {})), "resolution string");
  CHECK_CONTAINS(capture_hdr_error(make_hdr_file("-Y 1 +Y 8", {})), "one axis twice");
  CHECK_CONTAINS(capture_hdr_error(make_hdr_file("-Y 1 +X 8", {2, 2, 0, 9})), "length differs");
  CHECK_CONTAINS(capture_hdr_error(make_hdr_file("-Y 1 +X 8", {2, 2, 0, 8, 0})), "run is empty");
  CHECK_CONTAINS(capture_hdr_error(make_hdr_file("-Y 1 +X 8", {2, 2, 0, 8, 137, 0})), "past the");
  CHECK_CONTAINS(capture_hdr_error(make_hdr_file("-Y 1 +X 99999", {})), "pixels per dimension");
  CHECK_CONTAINS(capture_hdr_error(make_hdr_file("-Y 16384 +X 16384", {})), "pixels per image");
}

}  // namespace
}  // namespace animate
