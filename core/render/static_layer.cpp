#include "core/render/static_layer.hpp"

#include "core/render/screen_bounds.hpp"

namespace animate {
namespace {

bool is_dynamic_call(const DrawCall& call) {
  return !call.batch->is_static;
}

template <class Predicate>
void erase_draw_calls(ViewPlan& view, const Predicate& is_erased) {
  for (RenderPass& pass : view.passes) std::erase_if(pass.draw_calls, is_erased);
  std::erase_if(view.passes, [](const RenderPass& pass) { return pass.draw_calls.empty(); });
}

auto get_draw_calls(const ViewPlan& view) {
  return view.passes | std::views::transform(&RenderPass::draw_calls) | std::views::join;
}

bool is_single_object(const DrawCall& call) {
  return call.batch->object_indices.size() == 1;
}

}  // namespace

StaticLayer::StaticLayer(Renderer& renderer, FramePlan plan)
    : world_to_clip_(plan.uniforms.world_to_clip),
      targets_(plan.view.targets),
      shadow_light_indices_(plan.shadow_maps.light_indices) {
  plan.id = generate_unique_id();
  plan.shadow_pass.draw_calls.clear();
  erase_draw_calls(plan.view, is_dynamic_call);
  RenderTargets targets{Image(plan.view.image_size, plan.view.clear_color)};
  renderer.execute_plan(plan, {ivec2(0), plan.view.image_size}, targets);
  image_ = std::move(targets.color);
  for (const DrawCall& call : get_draw_calls(plan.view)) {
    if (!is_single_object(call)) continue;
    const auto [entry, is_new] = object_bounds_.try_emplace(call.batch->object_indices[0]);
    if (is_new) entry->second = compute_screen_bounds(*call.batch, plan);
  }
}

Rect StaticLayer::restrict_to_changes(FramePlan& plan) const {
  // The order of the lights changes the rounding of their sum, and glass can show any pixel.
  if (plan.uniforms.world_to_clip != world_to_clip_ || plan.view.targets != targets_ ||
      plan.shadow_maps.light_indices != shadow_light_indices_ || plan.transmission_source) {
    return {ivec2(0), image_.size};
  }
  const Rect dirty_rect = compute_covered_rect(plan, /*includes_static=*/false)
                              .unite(compute_shadow_screen_bounds(plan));
  plan.has_static_image = true;
  cull_draw_calls(dirty_rect, plan);
  return dirty_rect;
}

void StaticLayer::cull_draw_calls(const Rect& dirty_rect, FramePlan& plan) const {
  erase_draw_calls(plan.view, [&](const DrawCall& call) {
    if (is_dynamic_call(call) || !is_single_object(call)) return false;
    const auto found = object_bounds_.find(call.batch->object_indices[0]);
    return found != object_bounds_.end() && found->second.intersect(dirty_rect).empty();
  });
}

Rect compute_covered_rect(const FramePlan& plan, bool includes_static) {
  Rect rect;
  const DrawBatch* previous_batch = nullptr;
  for (const DrawCall& call : get_draw_calls(plan.view)) {
    if (rect.size() == plan.view.image_size) break;
    if (std::exchange(previous_batch, call.batch) == call.batch) continue;
    if (includes_static || is_dynamic_call(call)) {
      rect = rect.unite(compute_screen_bounds(*call.batch, plan));
    }
  }
  return rect;
}

}  // namespace animate
