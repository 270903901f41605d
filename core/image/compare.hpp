#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/image/image.hpp"

namespace animate {

struct PixelCountThreshold {
  double amount = 0;
  bool is_percent = false;
};

// Parses a count ("12") or a percentage ("0.5%"). Throws UnlocatedInputError.
PixelCountThreshold parse_pixel_threshold(std::string_view text);

struct Tolerance {
  int max_channel_difference = 2;  // in 8-bit levels; 0 also disallows rasterization noise
  std::optional<PixelCountThreshold> max_pixels;  // if set, differing pixels are only counted
};

// One byte per pixel, top row first. A nonzero byte selects the pixel.
using PixelMask = std::vector<uint8_t>;

struct ImageComparison {
  int64_t differing_pixel_count = 0;
  int max_difference = 0;      // over all channels, in 8-bit levels
  double mean_difference = 0;  // 8-bit levels per pixel
  ivec2 max_difference_position{0};
  std::optional<std::string> failure_message;  // set when the images do not match

  bool is_match() const { return !failure_message; }
};

// By default, images match if every differing pixel is rasterization noise (see
// find_unexplained_pixels) and few of the edge pixels differ. A nonempty `mask` restricts the
// comparison to its pixels; their neighbors outside it can still explain a difference.
ImageComparison compare_images(const Image& expected, const Image& actual,
                               const Tolerance& tolerance, std::span<const uint8_t> mask = {});

// Returns 1 for each differing pixel that is not rasterization noise. A pixel is noise if its color
// in each image is a blend of its 3x3 neighborhood in the other, and it is in no 3x3 block of
// differing pixels; so is a rare pinhole in a surface. The images must have equal sizes.
PixelMask find_unexplained_pixels(const Image& expected, const Image& actual,
                                  int max_channel_difference);

// An upper bound: with the default thresholds, a comparison can fail with fewer pixels.
double get_max_differing_pixel_count(ivec2 size, const Tolerance& tolerance);

// Returns the most frequent color.
Rgba8 find_dominant_color(const Image& image);

// Intersection over union of the foregrounds (pixels more than 1 level from `background`). Returns
// 1 if both are empty. The images must have equal sizes.
double compute_silhouette_iou(const Image& first, const Image& second, Rgba8 background);

// Returns `expected` in dimmed grayscale, with differing pixels from yellow (small difference) to
// red. The images must have equal sizes.
Image make_diff_heatmap(const Image& expected, const Image& actual, int max_channel_difference);

}  // namespace animate
