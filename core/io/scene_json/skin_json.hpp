#pragma once

#include "core/io/load_context.hpp"

namespace animate {

// `mesh` is the rest pose, and must have normals.

// The value of "skinning": joint matrices for each frame.
std::shared_ptr<const SkinBinding> read_baked_skinning(const JsonValue& json, LoadContext& context,
                                                       Mesh& mesh);

// The value of "skeleton". Its joints and their channels are added under the last root node.
std::shared_ptr<const SkinBinding> read_skeleton(const JsonValue& json, LoadContext& context,
                                                 Mesh& mesh, SceneGraph& graph);

}  // namespace animate
