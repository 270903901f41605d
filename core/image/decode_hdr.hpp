#pragma once

#include <string_view>

#include "core/image/hdr_image.hpp"

namespace animate {

// Decodes a Radiance RGBE image (.hdr). The texels are finite and non-negative. Throws
// UnlocatedInputError if the data is invalid or the image exceeds the size limits.
HdrImage decode_hdr(std::string_view bytes);

}  // namespace animate
