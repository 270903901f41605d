#pragma once

#include "core/evaluation/view_volume.hpp"

namespace animate {

// The near and far planes for one frame. Those of `view` are kept unless an adjustable one clips
// visible geometry, or they waste the depth buffer's precision. A perspective near plane changes by
// a power of two, which leaves the projected x and y bitwise equal.
DepthRange fit_clip_planes(const PreparedScene& scene, const EvaluatedScene& frame,
                           const CameraView& view);

}  // namespace animate
