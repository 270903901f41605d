#pragma once

#include <functional>

#include "core/evaluation/evaluate_camera.hpp"
#include "core/pipeline/stage_timings.hpp"
#include "core/render/frame_renderer.hpp"

namespace animate {

struct RenderedFrame {
  size_t selection_index = 0;  // index in the selected frames
  EvaluatedScene evaluated_scene;
  // Each is empty unless its pass is enabled.
  Image image;
  GeometryBuffers geometry;
  CameraView camera;
};

struct FramePasses {
  bool color = true;  // this and `geometry` are ignored when there is no renderer
  bool geometry = false;
  const PreparedScene* camera_scene = nullptr;  // the same scene, to evaluate its camera
};

struct FrameCallbacks {
  std::function<void(const RenderedFrame&)> on_frame_parallel;  // called from many threads at once
  std::function<void(const RenderedFrame&)> on_frame_ordered;   // optional; called after the other
};

// Simulates in order, while other threads evaluate, render and deliver earlier frames. Only a few
// frames are alive at once. `frames` must increase. An exception in any stage stops the loop: all
// earlier frames are delivered, and then the exception of the earliest failed frame is rethrown.
void run_frame_pipeline(const Scene& scene, std::span<const int> frames,
                        FrameRenderer* frame_renderer, const FrameCallbacks& callbacks,
                        StageTimings& timings, const FramePasses& passes = {});

}  // namespace animate
