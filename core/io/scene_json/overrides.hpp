#pragma once

#include <string>
#include <vector>

#include "core/base/files.hpp"

namespace animate {

class LoadContext;
struct JsonDocument;

// A change to a scene's JSON before it is read. A value that is not JSON is a string.
struct Override {
  std::string pointer;
  std::string value;
  bool is_fallback = false;  // skipped if a regular override, earlier or later, has this pointer
};
using Overrides = std::vector<Override>;

// Appends the overrides of the scene option `name`. A path in `value` is relative to the directory
// of `referencing_file`, or else to the working directory.
// Throws UnlocatedInputError for an unknown name or a malformed value.
void append_option_overrides(std::string_view name, std::string_view value, Overrides& overrides,
                             const Path& referencing_file = {});

// Applies each in order, except the fallbacks that are skipped. Follows includes, so that a value
// inside one can be changed without replacing its siblings.
void apply_overrides(const Overrides& overrides, JsonDocument& scene, LoadContext& context);

}  // namespace animate
