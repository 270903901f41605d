#pragma once

#include "core/render/shadow_maps.hpp"
#include "gl/handles.hpp"

namespace animate::gl {

// An array texture of shadow maps.
class ShadowFramebuffer {
 public:
  // Also binds the texture to the unit that shaders sample.
  void ensure_capacity(const ShadowFit& fit);
  // Binds one map, and clears it or copies the same map of `background` to it.
  void begin_layer(int layer_index, ShadowFramebuffer* background);

 private:
  void bind_layer(GLenum target, int layer_index);

  FramebufferHandle framebuffer_;
  TextureHandle texture_;
  int size_ = 0;
  int layer_count_ = 0;
};

}  // namespace animate::gl
