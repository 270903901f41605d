#pragma once

#include <array>
#include <vector>

#include "core/image/image.hpp"

namespace animate {

struct IndexedImage {
  using Palette = std::array<Rgba8, 256>;
  static constexpr uint8_t transparent_index = 255;

  Palette palette{};             // only the entry at transparent_index is not opaque
  std::vector<uint8_t> indices;  // one per pixel
};

// Reduces `pixels` to 255 opaque colors, without loss if there are no more than that. A pixel whose
// alpha is 0 gets transparent_index, and any other counts as opaque.
IndexedImage quantize_colors(std::span<const Rgba8> pixels);

}  // namespace animate
