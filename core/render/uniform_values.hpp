#pragma once

#include "core/render/frame_plan.hpp"

namespace animate {

// The members that describe the plan's textures are left at 0.
FrameUniforms make_frame_uniforms(const DrawList& draw_list);

MaterialUniforms make_material_uniforms(const DrawCall& call, const PreparedScene& scene);

// From a mesh's (u, v, 1) to the image's coordinates.
glm::mat3x2 compute_uv_transform(const Texture& texture);

}  // namespace animate
