#pragma once

#include <string>

#include "core/image/image.hpp"

namespace animate {

enum class PixelFormat { rgb = 3, rgba = 4 };

std::string encode_png(const Image& image, PixelFormat format);

// Returns rgb if every pixel is opaque, otherwise rgba.
PixelFormat find_minimal_format(const Image& image);

}  // namespace animate
