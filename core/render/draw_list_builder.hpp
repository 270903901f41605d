#pragma once

#include "core/evaluation/evaluated_scene.hpp"
#include "core/render/draw_list.hpp"

namespace animate {

// `evaluated_scene` is a frame of `scene`. The result points into both.
DrawList build_draw_list(const PreparedScene& scene, const EvaluatedScene& evaluated_scene);

}  // namespace animate
