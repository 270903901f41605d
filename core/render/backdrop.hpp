#pragma once

#include "core/render/draw_list.hpp"

namespace animate {

// A disc whose vertex alpha falls to 0 at its rim.
DrawBatch make_ground_batch(const GroundPlane& ground);

// A triangle that fills the view, on which the environment is drawn.
DrawBatch make_background_batch(const CameraView& view);

}  // namespace animate
