#pragma once

#include "core/animation/node.hpp"
#include "core/animation/skin.hpp"
#include "core/base/files.hpp"

namespace animate {

// One joint per line: "x y z parent".
std::vector<Node> parse_skel(const Path& file, std::string_view text);

// One row of weights per vertex. Rows omit the root's weight unless they have `joint_count`
// columns.
SkinWeights parse_attach(const Path& file, std::string_view text, size_t joint_count,
                         size_t vertex_count);

}  // namespace animate
