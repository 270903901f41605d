#pragma once

#include "core/render/frame_plan.hpp"

namespace animate {

// The pixels, from the bottom left, that a batch may cover.
Rect compute_screen_bounds(const DrawBatch& batch, const FramePlan& plan);

// The pixels that the casters of the plan's `shadow_pass` may darken.
Rect compute_shadow_screen_bounds(const FramePlan& plan);

}  // namespace animate
