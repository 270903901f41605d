#include "core/image/decode.hpp"

#include <spng.h>
#include <stb_image.h>
#include <webp/decode.h>

#include <memory>

#include "core/base/error.hpp"
#include "core/image/decode_png_kernel.hpp"

namespace animate {
namespace {

void check_spng_status(int status) {
  if (status != 0) {
    throw UnlocatedInputError(std::format("not a valid PNG: {}", spng_strerror(status)));
  }
}

struct PngStream {
  std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context{spng_ctx_new(0), spng_ctx_free};
  spng_ihdr header{};
  ivec2 size{0};

  explicit PngStream(std::string_view bytes) {
    if (bytes.empty()) throw UnlocatedInputError("not a valid PNG: it is empty");
    constexpr size_t max_metadata_bytes = size_t{1} << 26;
    check_spng_status(spng_set_chunk_limits(context.get(), max_metadata_bytes, max_metadata_bytes));
    check_spng_status(spng_set_png_buffer(context.get(), bytes.data(), bytes.size()));
    check_spng_status(spng_get_ihdr(context.get(), &header));
    check_image_size(header.width, header.height);
    size = ivec2(header.width, header.height);
  }

  // Absent unless try_decode_png_pixels() supports the format.
  std::optional<int> get_channel_count() const {
    spng_trns transparency{};
    const int status = spng_get_trns(context.get(), &transparency);
    if (status != SPNG_ECHUNKAVAIL) check_spng_status(status);
    if (header.bit_depth != 8 || header.interlace_method != 0 || status == 0) return std::nullopt;
    if (header.color_type == SPNG_COLOR_TYPE_GRAYSCALE) return 1;
    if (header.color_type == SPNG_COLOR_TYPE_TRUECOLOR) return 3;
    if (header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA) return 4;
    return std::nullopt;
  }
};

void check_webp_status(VP8StatusCode status) {
  if (status == VP8_STATUS_OK) return;
  throw UnlocatedInputError(
      std::format("not a valid WebP image: the data is {}",
                  status == VP8_STATUS_NOT_ENOUGH_DATA ? "truncated" : "corrupt"));
}

Image decode_webp(std::string_view bytes) {
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  WebPDecoderConfig config;
  WebPInitDecoderConfig(&config);
  check_webp_status(WebPGetFeatures(data, bytes.size(), &config.input));
  if (config.input.has_animation != 0) throw UnlocatedInputError("animated WebP is not supported");
  check_image_size(config.input.width, config.input.height);
  Image image(ivec2(config.input.width, config.input.height), Rgba8(0));
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {.rgba = reinterpret_cast<uint8_t*>(image.pixels.data()),
                          .stride = image.size.x * 4,
                          .size = image.pixels.size() * sizeof(Rgba8)};
  check_webp_status(WebPDecode(data, bytes.size(), &config));
  return image;
}

}  // namespace

ivec2 read_png_size(std::string_view bytes) {
  return PngStream(bytes).size;
}

Image decode_png(std::string_view bytes) {
  const PngStream stream(bytes);
  Image image(stream.size, Rgba8(0));
  const std::optional<int> channel_count = stream.get_channel_count();
  if (channel_count && try_decode_png_pixels(bytes, *channel_count, image)) return image;
  check_spng_status(spng_decode_image(stream.context.get(), image.pixels.data(),
                                      image.pixels.size() * sizeof(Rgba8), SPNG_FMT_RGBA8,
                                      SPNG_DECODE_TRNS));
  return image;
}

Image read_png(const Path& file) {
  return read_png(file, read_file(file));
}

Image read_png(const Path& file, std::string_view bytes) {
  try {
    return decode_png(bytes);
  } catch (const UnlocatedInputError& error) {
    throw InputError(file, error.what());
  }
}

Image decode_texture(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return decode_png(bytes);
  if (bytes.starts_with("RIFF")) return decode_webp(bytes);
  if (bytes.starts_with("\xABKTX")) throw UnlocatedInputError("KTX textures are not supported");
  // stb_image loops forever on a truncated one.
  if (bytes.starts_with("#?")) {
    throw UnlocatedInputError("a Radiance HDR image can only be an environment");
  }
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(bytes.size());
  ivec2 size(0);
  if (stbi_info_from_memory(data, length, &size.x, &size.y, nullptr) != 0) {
    check_image_size(std::abs(static_cast<double>(size.x)), std::abs(static_cast<double>(size.y)));
  }
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> decoded(
      stbi_load_from_memory(data, length, &size.x, &size.y, nullptr, 4), stbi_image_free);
  if (!decoded || size.x <= 0 || size.y <= 0) {
    throw UnlocatedInputError("not a valid PNG, JPEG, WebP, TGA or BMP image");
  }
  Image image;
  image.size = size;
  const auto* pixels = reinterpret_cast<const Rgba8*>(decoded.get());
  image.pixels.assign(pixels, pixels + static_cast<size_t>(size.x) * size.y);
  return image;
}

}  // namespace animate
