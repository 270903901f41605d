#pragma once

#include <string>

#include "core/geometry/local_origin.hpp"
#include "core/io/load_context.hpp"
#include "core/io/model.hpp"

namespace animate {

// The mesh's source vertices are the file's "v" statements, in order. Takes ownership of `text` to
// free it before the mesh is built.
Model parse_obj(const Path& file, std::string text, LoadContext& context,
                OriginMode origin_mode = OriginMode::zero);

}  // namespace animate
