#pragma once

#include <format>

#include "core/base/error.hpp"
#include "core/base/strings.hpp"

namespace animate {

// Returns `text` if it can name a device. Throws UnlocatedInputError otherwise.
inline std::string parse_device_selector(std::string_view text) {
  if (text != "auto" && text != "cpu" && text != "software" &&
      parse_integer(text).value_or(-1) < 0) {
    throw UnlocatedInputError(std::format("\"{}\" is not auto, cpu, software or an index", text));
  }
  return std::string(text);
}

}  // namespace animate
