#pragma once

#include <string>

#include "core/render/shader_variant.hpp"

namespace animate::gl {

#define ANIMATE_NAME(name) #name,
inline constexpr std::array texture_slot_names{ANIMATE_TEXTURE_SLOTS(ANIMATE_NAME)};

// GLSL 3.30, specialized for the variant.
std::string make_vertex_source(const ShaderVariant& variant);
std::string make_fragment_source(const ShaderVariant& variant);

}  // namespace animate::gl
