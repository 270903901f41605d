#include "gl/pass_executor.hpp"

namespace animate::gl {
namespace {

// Two units of the 24-bit depth buffer, so that a blended decal on an opaque surface is kept.
constexpr float opaque_depth_tolerance = 0x1p-23F;

void set_depth_state(GLenum function, bool writes_depth) {
  glDepthFunc(function);
  glDepthMask(writes_depth ? GL_TRUE : GL_FALSE);
}

void set_color_mask(GLboolean mask) {
  glColorMask(mask, mask, mask, mask);
}

}  // namespace

PassExecutor::PassExecutor(bool enables_cpu_culling) : draw_executor_(enables_cpu_culling) {
  glDisable(GL_DITHER);
  glEnable(GL_DEPTH_TEST);
  glPolygonOffset(shadow_slope_bias, shadow_constant_bias);
}

void PassExecutor::render_shadow_pass(const TileTask& task, const RenderPass& pass,
                                      ShadowFramebuffer* background, ShadowFramebuffer& target) {
  const ShadowFit& fit = task.plan.shadow_maps.fit;
  target.ensure_capacity(fit);
  glEnable(GL_POLYGON_OFFSET_FILL);
  for (int layer = 0; layer < std::ssize(fit.layer_world_to_clip); ++layer) {
    const Tile tile = make_image_tile(ivec2(fit.size), 1, fit.layer_world_to_clip[layer]);
    set_depth_state(GL_LEQUAL, true);
    target.begin_layer(layer, background);
    set_viewport(tile);
    draw_executor_.begin_viewport(tile);
    draw_executor_.execute_draw_calls(task, pass.draw_calls);
  }
  glDisable(GL_POLYGON_OFFSET_FILL);
}

void PassExecutor::render_shadow_maps(const TileTask& task) {
  const FramePlan& plan = task.plan;
  if (plan.shadow_maps.fit.layer_world_to_clip.empty()) return;
  if (plan.static_shadow_id == 0) {
    return render_shadow_pass(task, plan.shadow_pass, nullptr, shadow_framebuffer_);
  }
  if (std::exchange(static_shadow_id_, plan.static_shadow_id) != plan.static_shadow_id) {
    render_shadow_pass(task, plan.static_shadow_pass, nullptr, static_shadow_framebuffer_);
  }
  if (plan.shadow_pass.draw_calls.empty()) {
    return static_shadow_framebuffer_.ensure_capacity(plan.shadow_maps.fit);
  }
  render_shadow_pass(task, plan.shadow_pass, &static_shadow_framebuffer_, shadow_framebuffer_);
}

void PassExecutor::render_transmission_source(const TileTask& task, const ViewPlan& view) {
  render_view({task.plan, task.plan.make_tile(view)}, view, transmission_framebuffer_);
  bind_texture(transmission_source_unit, GL_TEXTURE_2D,
               transmission_framebuffer_.get_color_texture());
  set_texture_sampling(GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
  glGenerateMipmap(GL_TEXTURE_2D);
}

// Depth peeling. Each iteration finds the farthest fragments that are left, and blends them.
void PassExecutor::blend_back_to_front(const TileTask& task, std::span<const DrawCall> calls,
                                       Framebuffer& framebuffer) {
  GLuint peeled_depth = framebuffer.get_depth_texture();
  for (size_t layer = 0;; ++layer) {
    const GLuint layer_depth = framebuffer.get_peel_texture(layer);
    bind_texture(peeled_depth_unit, GL_TEXTURE_2D, std::exchange(peeled_depth, layer_depth));
    attach_depth_texture(layer_depth);
    if (layer == max_sorted_layer_count) {
      set_depth_state(GL_ALWAYS, false);
      draw_executor_.execute_draw_calls(task, calls, DrawMode::peel_remainder);
      break;
    }
    clear_depth(0);
    set_depth_state(GL_GREATER, true);
    set_color_mask(GL_FALSE);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, occlusion_query_.get_id());
    draw_executor_.execute_draw_calls(task, calls, DrawMode::peel_depth,
                                      layer == 0 ? opaque_depth_tolerance : 0);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    set_color_mask(GL_TRUE);
    GLuint has_fragments = GL_FALSE;
    glGetQueryObjectuiv(occlusion_query_.get_id(), GL_QUERY_RESULT, &has_fragments);
    if (has_fragments == GL_FALSE) break;
    set_depth_state(GL_EQUAL, false);
    draw_executor_.execute_draw_calls(task, calls);
  }
  attach_depth_texture(framebuffer.get_depth_texture());
}

void PassExecutor::render_view(const TileTask& task, const ViewPlan& view,
                               Framebuffer& framebuffer) {
  framebuffer.begin_tile(view, task.tile);
  draw_executor_.begin_viewport(task.tile);
  for (const auto& [kind, calls] : view.passes) {
    if (kind == PassKind::depth_sorted) {
      blend_back_to_front(task, calls, framebuffer);
      continue;
    }
    if (kind == PassKind::overlay) clear_depth(1);
    set_depth_state(kind == PassKind::background ? GL_ALWAYS : GL_LEQUAL,
                    kind == PassKind::opaque || kind == PassKind::overlay);
    draw_executor_.execute_draw_calls(task, calls);
  }
}

void PassExecutor::render_tile(const TileTask& task) {
  const FramePlan& plan = task.plan;
  if (prepared_plan_id_ != plan.id) {
    prepared_plan_id_ = 0;
    draw_executor_.begin_frame(plan);
    render_shadow_maps(task);
    if (plan.transmission_source) render_transmission_source(task, *plan.transmission_source);
    prepared_plan_id_ = plan.id;
  }
  render_view(task, plan.view,
              plan.view.targets.has_geometry ? geometry_framebuffer_ : color_framebuffer_);
}

}  // namespace animate::gl
