#pragma once

#include <memory>
#include <vector>

#include "core/base/math.hpp"

namespace animate {

// Linear RGB; the fourth component is padding.
struct HdrImage {
  ivec2 size{0};
  std::vector<vec4> texels;  // top row first

  explicit HdrImage(ivec2 dimensions)
      : size(dimensions), texels(static_cast<size_t>(dimensions.x) * dimensions.y, vec4(0)) {}

  vec4& get_texel(int x, int y) { return texels[static_cast<size_t>(y) * size.x + x]; }
  const vec4& get_texel(int x, int y) const { return texels[static_cast<size_t>(y) * size.x + x]; }
};

}  // namespace animate
