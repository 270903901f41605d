#pragma once

#include "core/evaluation/prepare_scene.hpp"

namespace animate {

// Throws InputError with the cause if every frame would show only the background. It stops at the
// first frame that may show something, and accepts an animation that outlasts its frame window.
void check_visibility(const PreparedScene& scene);

}  // namespace animate
