#pragma once

#include <memory>

#include "core/evaluation/evaluated_scene.hpp"
#include "core/evaluation/prepare_scene.hpp"
#include "core/render/renderer.hpp"

namespace animate {

// Renders the frames of one scene, and reuses what does not change between them: the image of the
// static objects, and their shadow maps. Thread-safe.
class FrameRenderer {
 public:
  // Caching is worth its cost only over several frames.
  FrameRenderer(Renderer& renderer, const PreparedScene& scene, size_t expected_frame_count);
  ~FrameRenderer();

  // The image has straight alpha.
  Image render_frame(const EvaluatedScene& evaluated_scene);
  // Without the ground and the debug annotations.
  GeometryBuffers render_geometry(const EvaluatedScene& evaluated_scene);

  const PreparedScene& get_scene() const { return scene_; }

 private:
  class Cache;

  Renderer& renderer_;
  const PreparedScene& scene_;
  std::unique_ptr<Cache> cache_;  // null for a few frames
};

}  // namespace animate
