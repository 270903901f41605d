#pragma once

#include <cstdint>
#include <span>

#include "core/image/image.hpp"

namespace animate {

// `rgb` must have room for 3 bytes per pixel.
void convert_rgba_to_rgb(std::span<const Rgba8> pixels, uint8_t* rgb);

// Expands opaque samples with a `channel_count` of 1 (grayscale) or 3 (RGB).
void expand_to_rgba(const uint8_t* samples, int channel_count, std::span<Rgba8> pixels);

// Writes the maximum absolute channel difference of each pair of pixels. Only alpha is compared
// where either alpha is 0.
void compute_pixel_differences(const Rgba8* first, const Rgba8* second,
                               std::span<uint8_t> differences);

struct DifferenceStats {
  int64_t differing_pixel_count = 0;  // differences above max_channel_difference
  int64_t sum = 0;
  uint8_t max_difference = 0;
};
DifferenceStats reduce_differences(std::span<const uint8_t> differences,
                                   uint8_t max_channel_difference);

}  // namespace animate
