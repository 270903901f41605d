#include "gl/shadow_framebuffer.hpp"

#include "gl/framebuffer.hpp"
#include "gl/shader_program.hpp"

namespace animate::gl {

void ShadowFramebuffer::ensure_capacity(const ShadowFit& fit) {
  bind_texture(shadow_map_unit, GL_TEXTURE_2D_ARRAY, texture_.get_id());
  const auto layer_count = static_cast<int>(fit.layer_world_to_clip.size());
  if (fit.size == size_ && layer_count <= layer_count_) return;
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT32F, fit.size, fit.size, layer_count, 0,
               GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
  set_texture_sampling(GL_TEXTURE_2D_ARRAY, GL_LINEAR, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL);
  size_ = fit.size;
  layer_count_ = layer_count;
}

void ShadowFramebuffer::bind_layer(GLenum target, int layer_index) {
  glBindFramebuffer(target, framebuffer_.get_id());
  glFramebufferTextureLayer(target, GL_DEPTH_ATTACHMENT, texture_.get_id(), 0, layer_index);
}

void ShadowFramebuffer::begin_layer(int layer_index, ShadowFramebuffer* background) {
  bind_layer(GL_FRAMEBUFFER, layer_index);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  check_framebuffer(ivec2(size_));
  glDisable(GL_SCISSOR_TEST);
  if (background == nullptr) return clear_depth(1);
  background->bind_layer(GL_READ_FRAMEBUFFER, layer_index);
  glBlitFramebuffer(0, 0, size_, size_, 0, 0, size_, size_, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
}

}  // namespace animate::gl
