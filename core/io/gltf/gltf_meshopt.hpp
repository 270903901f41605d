#pragma once

#include <expected>

#include "core/io/json/json.hpp"

namespace animate {

// The KHR_meshopt_compression or EXT_meshopt_compression object of a buffer view, if it has one.
JsonValue find_meshopt_extension(const JsonValue& view);

// Decodes `bytes`, the data that the extension object of `view` refers to. The error names a codec
// version that the library lacks. Throws InputError for invalid data. The caller checks the view's
// byteLength, which bounds the result's size.
std::expected<std::string, std::string> decode_meshopt_view(const JsonValue& view,
                                                            std::string_view bytes);

}  // namespace animate
