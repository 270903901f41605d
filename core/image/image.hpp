#pragma once

#include <glm/gtc/type_precision.hpp>
#include <span>
#include <vector>

#include "core/base/math.hpp"

namespace animate {

// Red, green, blue and straight alpha.
using Rgba8 = glm::u8vec4;

struct Image {
  ivec2 size{0};
  std::vector<Rgba8> pixels;  // top row first

  Image() = default;
  Image(ivec2 extent, Rgba8 fill)
      : size(extent), pixels(static_cast<size_t>(extent.x) * extent.y, fill) {}

  Rgba8* get_row(int y) { return pixels.data() + static_cast<size_t>(y) * size.x; }
  const Rgba8* get_row(int y) const { return pixels.data() + static_cast<size_t>(y) * size.x; }
  bool operator==(const Image&) const = default;
};

// A half-open pixel rectangle: `min` is inclusive and `max` is exclusive.
struct Rect {
  ivec2 min{0};
  ivec2 max{0};

  ivec2 size() const { return max - min; }
  bool empty() const { return min.x >= max.x || min.y >= max.y; }
  Rect intersect(const Rect& other) const {
    return {glm::max(min, other.min), glm::min(max, other.max)};
  }
  Rect unite(const Rect& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {glm::min(min, other.min), glm::max(max, other.max)};
  }
};

// Throws UnlocatedInputError if the size exceeds the maximum dimension or pixel count.
void check_image_size(double width, double height);

Image flip_vertical(Image image);
Image flip_horizontal(Image image);

// Converts premultiplied alpha to straight alpha.
void unpremultiply_alpha(Image& image);

}  // namespace animate
