#pragma once

#include "gl/attachments.hpp"
#include "gl/tile_task.hpp"

namespace animate::gl {

// Color and depth attachments, which are reallocated when a view needs others.
class Framebuffer {
 public:
  // With `is_sampled`, the attachments have exactly the tile's size.
  explicit Framebuffer(bool is_sampled = false) : is_sampled_(is_sampled) {}

  // Binds and clears the framebuffer, and sets the viewport and the scissor.
  void begin_tile(const ViewPlan& view, const Tile& tile);

  GLuint get_color_texture() const { return color_textures_[0].get_id(); }
  GLuint get_depth_texture() const { return depth_texture_.get_id(); }
  // One of two floating-point depth textures of the same size.
  GLuint get_peel_texture(size_t layer_index);

 private:
  void allocate_attachments(TargetSet targets, ivec2 size);

  bool is_sampled_;
  FramebufferHandle framebuffer_;
  std::array<TextureHandle, max_color_attachment_count> color_textures_;
  TextureHandle depth_texture_;
  std::array<TextureHandle, 2> peel_textures_;
  bool has_peel_textures_ = false;
  TargetSet targets_;
  ivec2 size_{0};
};

// Sets the viewport and the scissor.
void set_viewport(const Tile& tile);

// Throws EnvironmentError unless the bound framebuffer is complete.
void check_framebuffer(ivec2 size);

}  // namespace animate::gl
