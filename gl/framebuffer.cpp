#include "gl/framebuffer.hpp"

#include "core/base/error.hpp"
#include "gl/shader_program.hpp"

namespace animate::gl {
namespace {

void allocate_texture(const TextureHandle& texture, const TexelFormat& format, ivec2 size) {
  bind_texture(allocation_unit, GL_TEXTURE_2D, texture.get_id());
  glTexImage2D(GL_TEXTURE_2D, 0, format.internal_format, size.x, size.y, 0, format.format,
               format.type, nullptr);
  set_texture_sampling(GL_TEXTURE_2D, GL_NEAREST, GL_NEAREST);
}

void clear_attachments(const ViewPlan& view) {
  GLint index = 0;
  if (view.targets.has_geometry) {
    glClearBufferfv(GL_COLOR, 0, &background_normal_and_depth.x);
    glClearBufferiv(GL_COLOR, 1, std::array{background_object_index, 0, 0, 0}.data());
  }
  if (view.targets.has_radiance) glClearBufferfv(GL_COLOR, index++, &view.clear_radiance.x);
  const vec4 color = vec4(view.clear_color) / 255.F;
  if (view.targets.has_display) glClearBufferfv(GL_COLOR, index, &color.x);
  clear_depth(1);
}

}  // namespace

void set_viewport(const Tile& tile) {
  const ivec2 size = tile.get_framebuffer_size();
  glViewport(0, 0, size.x, size.y);
  const Rect scissor = tile.get_scissor_in_samples();
  glScissor(scissor.min.x, scissor.min.y, scissor.size().x, scissor.size().y);
  glEnable(GL_SCISSOR_TEST);
  glPointSize(static_cast<float>(tile.supersampling_factor));
  glLineWidth(static_cast<float>(tile.supersampling_factor));
}

void check_framebuffer(ivec2 size) {
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
  throw EnvironmentError(std::format("OpenGL cannot create a {}x{} framebuffer", size.x, size.y));
}

void Framebuffer::allocate_attachments(TargetSet targets, ivec2 size) {
  size_ = ivec2(0);
  has_peel_textures_ = false;
  const auto formats = get_color_formats(targets);
  constexpr std::array<GLenum, 2> attachments{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  for (size_t i = 0; i < attachments.size(); ++i) {
    if (i < formats.size()) allocate_texture(color_textures_[i], formats[i], size);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D,
                           i < formats.size() ? color_textures_[i].get_id() : 0, 0);
  }
  glDrawBuffers(static_cast<GLsizei>(formats.size()), attachments.data());
  allocate_texture(depth_texture_, {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, 4},
                   size);
  attach_depth_texture(depth_texture_.get_id());
  check_framebuffer(size);
  size_ = size;
  targets_ = targets;
}

GLuint Framebuffer::get_peel_texture(size_t layer_index) {
  if (!std::exchange(has_peel_textures_, true)) {
    for (const TextureHandle& texture : peel_textures_) {
      allocate_texture(texture, {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 4}, size_);
    }
  }
  return peel_textures_[layer_index % peel_textures_.size()].get_id();
}

void Framebuffer::begin_tile(const ViewPlan& view, const Tile& tile) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.get_id());
  // The tiles of one image differ slightly in size, which must not cause reallocation.
  const ivec2 size = tile.get_framebuffer_size();
  const int max_excess = is_sampled_ ? 0 : 63;
  if (view.targets != targets_ || any(lessThan(size_, size)) ||
      any(greaterThan(size_, size + max_excess))) {
    allocate_attachments(view.targets, size);
  }
  // A full clear is faster than a scissored one.
  glDisable(GL_SCISSOR_TEST);
  clear_attachments(view);
  set_viewport(tile);
}

}  // namespace animate::gl
