#pragma once

#include "core/image/image.hpp"

namespace animate {

// Applies a 2x2 box filter in linear space. Each dimension is halved, rounded down, to at least 1.
// Replaces glGenerateMipmap, whose rounding is driver-dependent and biased toward black.
Image generate_next_mip_level(const Image& image, bool is_srgb);

}  // namespace animate
