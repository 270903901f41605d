#pragma once

#include "core/render/draw_list.hpp"
#include "core/render/uniforms.hpp"

namespace animate {

// Casters are offset by this many times their depth slope per texel, and this many steps of a
// 24-bit depth buffer.
inline constexpr float shadow_slope_bias = 1.75F;
inline constexpr float shadow_constant_bias = 8;

struct ShadowCaster {
  const DrawBatch* batch = nullptr;
  Aabb world_bounds;
};

// What the maps cover.
struct ShadowFit {
  int size = 1;  // of every layer, in texels; a power of two
  std::vector<mat4> layer_world_to_clip;

  bool operator==(const ShadowFit&) const = default;
};

struct ShadowMaps {
  ShadowFit fit;
  std::vector<ShadowCaster> casters;
  float min_receiver_height = 0;
  std::vector<size_t> light_indices;     // of the lights that cast shadows, strongest first
  std::vector<ShadowUniforms> uniforms;  // for each of those
};

// Fits one map per light to the casters that can shadow something visible, or six if the light is
// among them.
ShadowMaps fit_shadow_maps(const DrawList& draw_list);

}  // namespace animate
