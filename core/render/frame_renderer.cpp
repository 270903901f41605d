#include "core/render/frame_renderer.hpp"

#include <algorithm>
#include <mutex>

#include "core/render/draw_list_builder.hpp"
#include "core/render/static_layer.hpp"

namespace animate {
namespace {

bool has_static_draw_call(const RenderPass& pass) {
  return std::ranges::any_of(pass.draw_calls,
                             [](const DrawCall& call) { return call.batch->is_static; });
}

}  // namespace

// Everything that the depths of the static casters depend on.
struct StaticShadowKey {
  explicit StaticShadowKey(const ShadowMaps& maps) : fit(maps.fit) {
    for (const ShadowCaster& caster : maps.casters) {
      if (caster.batch->is_static) object_indices.append_range(caster.batch->object_indices);
    }
  }
  bool operator==(const StaticShadowKey&) const = default;

  ShadowFit fit;
  std::vector<int> object_indices;  // a floor casts a shadow only while something is beneath it
};

class FrameRenderer::Cache {
 public:
  explicit Cache(const PreparedScene& scene)
      : has_static_view_(has_static_camera(scene) && has_static_lights(scene)) {}

  // Lets the plan reuse the static shadow maps. Returns null if there is no static layer.
  const StaticLayer* apply_to_plan(Renderer& renderer, FramePlan& plan) {
    StaticShadowKey key(plan.shadow_maps);
    const std::lock_guard lock(mutex_);
    // Most moving casters change the fit at every frame, so it must recur to be worth caching.
    if (!shadow_key_) {
      shadow_key_ = std::move(key);
    } else if (key == shadow_key_ && has_static_draw_call(plan.shadow_pass)) {
      split_static_shadow_pass(shadow_id_, plan);
    }
    std::optional<StaticLayer>& layer =
        plan.static_shadow_id != 0 ? shadowed_layer_ : unshadowed_layer_;
    if (!layer && has_static_view_ && !plan.transmission_source &&
        std::ranges::any_of(plan.view.passes, has_static_draw_call)) {
      layer.emplace(renderer, plan);
    }
    return layer ? &*layer : nullptr;
  }

 private:
  const bool has_static_view_;
  const uint64_t shadow_id_ = generate_unique_id();
  std::mutex mutex_;
  std::optional<StaticShadowKey> shadow_key_;  // of the first plan
  std::optional<StaticLayer> shadowed_layer_;
  std::optional<StaticLayer> unshadowed_layer_;
};

FrameRenderer::FrameRenderer(Renderer& renderer, const PreparedScene& scene,
                             size_t expected_frame_count)
    : renderer_(renderer),
      scene_(scene),
      cache_(expected_frame_count > 3 ? std::make_unique<Cache>(scene) : nullptr) {
  renderer.get_resources().preload_textures(scene);
}

FrameRenderer::~FrameRenderer() = default;

Image FrameRenderer::render_frame(const EvaluatedScene& evaluated_scene) {
  const DrawList draw_list = build_draw_list(scene_, evaluated_scene);
  FramePlan plan = plan_color_frame(draw_list, renderer_.get_resources());
  const StaticLayer* layer = cache_ ? cache_->apply_to_plan(renderer_, plan) : nullptr;
  const Rect dirty_rect = layer != nullptr ? layer->restrict_to_changes(plan)
                                           : compute_covered_rect(plan, /*includes_static=*/true);
  RenderTargets targets{layer != nullptr ? layer->get_image()
                                         : Image(scene_.image_size, plan.view.clear_color)};
  if (!dirty_rect.empty()) renderer_.execute_plan(plan, dirty_rect, targets);
  if (scene_.render_settings.transparent) unpremultiply_alpha(targets.color);
  return std::move(targets.color);
}

GeometryBuffers FrameRenderer::render_geometry(const EvaluatedScene& evaluated_scene) {
  const DrawList draw_list = build_draw_list(scene_, evaluated_scene);
  const ivec2 size = scene_.image_size;
  const size_t pixel_count = static_cast<size_t>(size.x) * size.y;
  RenderTargets targets{
      .geometry = {size, std::vector<vec4>(pixel_count), std::vector<int32_t>(pixel_count)}};
  renderer_.execute_plan(plan_geometry_frame(draw_list, renderer_.get_resources()),
                         {ivec2(0), size}, targets);
  return std::move(targets.geometry);
}

}  // namespace animate
