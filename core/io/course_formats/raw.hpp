#pragma once

#include "core/base/files.hpp"
#include "core/geometry/local_origin.hpp"
#include "core/io/model.hpp"

namespace animate {

// The interpretation of a line of twelve numbers.
enum class RawLayout { automatic, quads, colored_triangles };

Model parse_raw(const Path& file, std::string_view text, RawLayout layout,
                OriginMode origin_mode = OriginMode::zero);

}  // namespace animate
