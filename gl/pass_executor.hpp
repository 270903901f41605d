#pragma once

#include "gl/draw_executor.hpp"
#include "gl/framebuffer.hpp"
#include "gl/shadow_framebuffer.hpp"

namespace animate::gl {

// Executes frame plans with one context, which must be current whenever it is constructed, used
// or destroyed.
class PassExecutor {
 public:
  explicit PassExecutor(bool enables_cpu_culling);

  // Leaves the tile in the bound framebuffer.
  void render_tile(const TileTask& task);

 private:
  void render_shadow_pass(const TileTask& task, const RenderPass& pass,
                          ShadowFramebuffer* background, ShadowFramebuffer& target);
  void render_shadow_maps(const TileTask& task);
  void render_transmission_source(const TileTask& task, const ViewPlan& view);
  void render_view(const TileTask& task, const ViewPlan& view, Framebuffer& framebuffer);
  void blend_back_to_front(const TileTask& task, std::span<const DrawCall> calls,
                           Framebuffer& framebuffer);

  DrawExecutor draw_executor_;
  Framebuffer color_framebuffer_;
  Framebuffer geometry_framebuffer_;
  Framebuffer transmission_framebuffer_{/*is_sampled=*/true};
  ShadowFramebuffer shadow_framebuffer_;
  ShadowFramebuffer static_shadow_framebuffer_;
  uint64_t static_shadow_id_ = 0;  // whose depths that holds
  QueryHandle occlusion_query_;
  uint64_t prepared_plan_id_ = 0;  // whose shadow maps and transmission source are current
};

}  // namespace animate::gl
