#pragma once

#include "core/evaluation/evaluated_scene.hpp"
#include "core/render/draw_list.hpp"

namespace animate {

// Adds the normals, axes, particles, springs and skeletons that the render settings request.
void add_debug_geometry(const EvaluatedScene& evaluated_scene, DrawList& draw_list);

// One untransformed instance of a mesh that shows its vertex colors and casts no shadow.
DrawBatch make_unlit_batch(Mesh mesh);

}  // namespace animate
