#pragma once

#include <string>
#include <string_view>

namespace animate {

// Returns valid UTF-8. A component that is not UTF-8 is decoded as CP437, the zip default.
std::string decode_path(std::string_view bytes);

// Returns the form in which paths are compared: ASCII lowercase and Unicode NFC (macOS writes NFD).
std::string fold_path(const std::string& path);

}  // namespace animate
