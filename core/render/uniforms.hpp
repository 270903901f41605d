#pragma once

#include "core/base/math.hpp"

namespace animate {

#include "core/render/shading/uniforms.glsl"

static_assert(sizeof(FrameUniforms) % sizeof(vec4) == 0 &&
              sizeof(MaterialUniforms) % sizeof(vec4) == 0);

}  // namespace animate
