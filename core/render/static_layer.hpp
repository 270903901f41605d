#pragma once

#include "core/render/frame_plan.hpp"
#include "core/render/renderer.hpp"

namespace animate {

// The image of a scene's static objects, for a camera and lights that do not move.
class StaticLayer {
 public:
  // Renders the static draw calls of one frame's plan, with only its static shadow pass.
  StaticLayer(Renderer& renderer, FramePlan plan);

  const Image& get_image() const { return image_; }

  // Returns the pixels where a frame may differ from the image, and reduces the plan to them. The
  // plan must have the same `static_shadow_id`.
  Rect restrict_to_changes(FramePlan& plan) const;

 private:
  void cull_draw_calls(const Rect& dirty_rect, FramePlan& plan) const;

  Image image_;
  mat4 world_to_clip_;  // the fitted clip planes can differ between frames
  TargetSet targets_;
  std::vector<size_t> shadow_light_indices_;
  std::map<int, Rect> object_bounds_;  // of those that are not instanced, by object index
};

// The pixels that the batches of a plan's view may cover, optionally only the dynamic ones.
Rect compute_covered_rect(const FramePlan& plan, bool includes_static);

}  // namespace animate
