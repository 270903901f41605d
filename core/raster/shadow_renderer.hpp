#pragma once

#include "core/raster/viewport_renderer.hpp"

namespace animate::raster {

// Renders shadow maps, and keeps the depths of static casters from one frame to the next.
class ShadowRenderer {
 public:
  const ShadowAtlas& render_shadow_maps(DrawStateBuilder& builder, const FrameTextures& textures,
                                        ViewportRenderer& renderer);

 private:
  // An atlas that skips the bins whose texels would not change.
  struct CachedAtlas {
    void ensure_capacity(const ShadowFit& fit);
    // Stores the minimum of a bin's depths and those of `background`, if any.
    void store_bin(const BinResult& result, size_t layer, const CachedAtlas* background);

    ShadowAtlas atlas;
    // For each bin, the ID of the static depths that it holds, or 0 for the clear depth.
    std::vector<uint64_t> content_ids;
    uint64_t id = 0;  // of the plan's static shadow pass, if the atlas holds that
  };

  CachedAtlas static_atlas_;
  CachedAtlas frame_atlas_;
};

}  // namespace animate::raster
