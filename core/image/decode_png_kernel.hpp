#pragma once

#include <string_view>

#include "core/image/image.hpp"

namespace animate {

// Decodes the IDAT chunks of a non-interlaced, 8-bit PNG file into `image`, which has the file's
// size. `channel_count` is 1 (grayscale), 3 (RGB) or 4 (RGBA). Returns false for any irregularity,
// so that a general decoder can accept the file or report its error.
bool try_decode_png_pixels(std::string_view bytes, int channel_count, Image& image);

}  // namespace animate
