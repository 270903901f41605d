#pragma once

#include <string_view>

#include "core/base/files.hpp"
#include "core/image/image.hpp"

namespace animate {

// These functions throw InputError if the data is invalid or the image exceeds the size limits.

// Accepts any valid PNG, and converts it to 8 bits per channel.
Image decode_png(std::string_view bytes);
Image read_png(const Path& file);
// Decodes `bytes`, and names `file` in errors.
Image read_png(const Path& file, std::string_view bytes);

// Parses only the header.
ivec2 read_png_size(std::string_view bytes);

// Accepts PNG, JPEG, WebP, TGA and BMP.
Image decode_texture(std::string_view bytes);

}  // namespace animate
