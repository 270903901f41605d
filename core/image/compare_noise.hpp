#pragma once

#include <functional>
#include <span>

#include "core/image/image.hpp"

namespace animate {

// Separates rasterization noise from changes of content in two images of equal size.
struct DifferenceClassifier {
  const Image& expected;
  const Image& actual;
  std::span<const uint8_t> differences;  // per pixel, from compute_pixel_differences
  int max_channel_difference;

  // Visits each differing pixel that a displacement of at most one pixel does not explain.
  void for_each_unexplained_pixel(std::function_ref<void(ivec2)> visit) const;

  // Counts the differing pixels that are on a point or a thin line in either image.
  int64_t count_thin_feature_pixels() const;

 private:
  int get_difference(ivec2 position) const {
    return differences[static_cast<size_t>(position.y) * expected.size.x + position.x];
  }
  bool is_differing(ivec2 position) const {
    return get_difference(position) > max_channel_difference;
  }
  void for_each_differing_pixel(std::function_ref<void(ivec2)> visit) const;
  bool is_in_differing_block(ivec2 position) const;
  bool is_explained_by_neighbors(const Image& image, const Image& other, ivec2 position) const;
  bool is_pinhole(ivec2 position) const;
};

}  // namespace animate
