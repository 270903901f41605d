#include "core/image/mipmap.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/base/exact_math.hpp"
#include "core/base/parallel.hpp"

namespace animate {
namespace {

float convert_srgb_to_linear(float encoded) {
  if (encoded <= 0.04045F) return encoded * static_cast<float>(1 / 12.92);
  return static_cast<float>(exact::pow((encoded + 0.055F) * static_cast<float>(1 / 1.055), 2.4F));
}

// Lookup tables between 8-bit sRGB values and fixed-point linear values.
struct SrgbLut {
  static constexpr int max_linear = 255 * 32;
  std::array<uint16_t, 256> to_linear{};
  std::array<uint8_t, max_linear + 1> to_encoded{};

  SrgbLut() {
    const auto decode_to_linear = [&](float level) {
      const float encoded = std::min(level / 255, 1.F);
      return static_cast<uint16_t>(std::lround(max_linear * convert_srgb_to_linear(encoded)));
    };
    for (int level = 0; level < 256; ++level) {
      to_linear[level] = decode_to_linear(static_cast<float>(level));
      // Round half to even, so that successive mip levels do not brighten.
      const int first =
          level == 0 ? 0 : decode_to_linear(static_cast<float>(level) - 0.5F) + level % 2;
      std::fill(to_encoded.begin() + first, to_encoded.end(), level);
    }
  }

  uint8_t compute_mean(uint8_t a, uint8_t b, uint8_t c, uint8_t d) const {
    return to_encoded[(to_linear[a] + to_linear[b] + to_linear[c] + to_linear[d]) / 4];
  }
};

// Averages two channels per 32-bit operation, in a loop that the compiler vectorizes. Rounds half
// to even, as the sRGB table does.
void average_linear_pixels(const Rgba8* upper, const Rgba8* lower, std::span<Rgba8> target) {
  const auto load_pixel = [](const Rgba8* pixel) {
    uint32_t bits = 0;
    std::memcpy(&bits, pixel, sizeof bits);
    return bits;
  };
  for (size_t x = 0; x < target.size(); ++x) {
    constexpr uint32_t mask = 0x00FF00FF;
    constexpr uint32_t ones = 0x00010001;
    const auto average_channels = [&](int shift) {
      const uint32_t sums = (load_pixel(upper + 2 * x) >> shift & mask) +
                            (load_pixel(upper + 2 * x + 1) >> shift & mask) +
                            (load_pixel(lower + 2 * x) >> shift & mask) +
                            (load_pixel(lower + 2 * x + 1) >> shift & mask);
      return ((sums + ones + (sums >> 2 & ones)) >> 2 & mask) << shift;
    };
    const uint32_t mean = average_channels(0) | average_channels(8);
    std::memcpy(&target[x].r, &mean, sizeof mean);
  }
}

// Each target pixel is the mean of two consecutive pixels of each row.
void average_pixels(const Rgba8* upper, const Rgba8* lower, bool is_srgb, std::span<Rgba8> target) {
  average_linear_pixels(upper, lower, target);
  if (!is_srgb) return;
  static const SrgbLut lut;
  for (Rgba8& pixel : target) {
    // The mean of equal pixels is the same in any color space.
    if (std::memcmp(upper, lower, 2 * sizeof(Rgba8)) != 0 ||
        std::memcmp(upper, upper + 1, sizeof(Rgba8)) != 0) {
      pixel = {lut.compute_mean(upper[0].r, upper[1].r, lower[0].r, lower[1].r),
               lut.compute_mean(upper[0].g, upper[1].g, lower[0].g, lower[1].g),
               lut.compute_mean(upper[0].b, upper[1].b, lower[0].b, lower[1].b), pixel.a};
    }
    upper += 2;
    lower += 2;
  }
}

void downsample_row(const Rgba8* upper, const Rgba8* lower, size_t source_width, bool is_srgb,
                    std::span<Rgba8> target) {
  if (source_width == 1) {
    const std::array pixels{*upper, *upper, *lower, *lower};
    return average_pixels(pixels.data(), &pixels[2], is_srgb, target);
  }
  const size_t left_count = (target.size() + 1) / 2;
  const size_t right_offset = 2 * left_count + source_width % 2;
  average_pixels(upper, lower, is_srgb, target.first(left_count));
  average_pixels(upper + right_offset, lower + right_offset, is_srgb, target.subspan(left_count));
}

}  // namespace

Image generate_next_mip_level(const Image& image, bool is_srgb) {
  Image next_level(max(image.size / 2, 1), Rgba8(0));
  const ivec2 size = next_level.size;
  constexpr int grain_pixel_count = 1 << 15;
  parallel_for_range(size.y, grain_pixel_count / size.x + 1, [&](size_t begin, size_t end) {
    for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      // An odd dimension skips its middle row or column.
      const int source_y = 2 * y + (2 * y >= size.y ? image.size.y % 2 : 0);
      downsample_row(image.get_row(source_y),
                     image.get_row(std::min(source_y + 1, image.size.y - 1)), image.size.x, is_srgb,
                     std::span(next_level.get_row(y), size.x));
    }
  });
  return next_level;
}

}  // namespace animate
