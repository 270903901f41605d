#pragma once

#include <oneapi/tbb/global_control.h>

#include "core/evaluation/prepare_scene.hpp"
#include "core/image/compare.hpp"
#include "core/raster/cpu_renderer.hpp"
#include "core/render/draw_list_builder.hpp"
#include "core/render/frame_plan.hpp"
#include "core/render/frame_renderer.hpp"
#include "gl/renderer.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/evaluation.hpp"

namespace animate {

// Instrumented solvers are slow, so sanitized tests select earlier frames.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool is_sanitized = true;
#else
inline constexpr bool is_sanitized = false;
#endif

// Threads that have used EGL must end before its library is unloaded, or both free their state.
struct WorkerThreadFinalizer {
  tbb::task_scheduler_handle scheduler{tbb::attach()};
  ~WorkerThreadFinalizer() { tbb::finalize(scheduler, std::nothrow); }
};

// Never destroyed, as the driver shuts down before static destructors run.
inline Renderer& create_leaked_renderer(std::optional<gl::ExecutionMode> mode) {
  static WorkerThreadFinalizer finalizer;
  return *new gl::OpenGlRenderer("auto", mode);
}

inline Renderer& get_cpu_renderer() {
  static raster::CpuRenderer renderer;
  return renderer;
}

// CTest runs each rendering test once for each backend.
inline bool is_cpu_backend_selected() {
  const char* device = std::getenv("ANIMATE_DEVICE");
  return device != nullptr && std::string_view(device) == "cpu";
}

inline Renderer& get_default_renderer() {
  if (is_cpu_backend_selected()) return get_cpu_renderer();
  static Renderer& renderer = create_leaked_renderer(std::nullopt);
  return renderer;
}

// Any device can run in this mode.
inline Renderer& get_gpu_mode_renderer() {
  static Renderer& renderer = create_leaked_renderer(gl::ExecutionMode::gpu);
  return renderer;
}

// Renders every triangle of every object, over the whole image.
inline Image render_unoptimized(const PreparedScene& scene, const EvaluatedScene& evaluated_scene) {
  static Renderer& renderer = is_cpu_backend_selected()
                                  ? get_cpu_renderer()
                                  : create_leaked_renderer(gl::ExecutionMode::unoptimized);
  const DrawList draw_list = build_draw_list(scene, evaluated_scene);
  RenderTargets targets{Image(scene.image_size, Rgba8(1, 2, 3, 4))};
  renderer.execute_plan(plan_color_frame(draw_list, renderer.get_resources()),
                        {ivec2(0), scene.image_size}, targets);
  return targets.color;
}

inline int64_t count_differing_pixels(const Image& expected, const Image& actual,
                                      int max_channel_difference = 0) {
  return compare_images(expected, actual, {.max_channel_difference = max_channel_difference})
      .differing_pixel_count;
}

inline Image render_scene(Scene source, int frame = 0) {
  const PreparedScene scene = prepare_scene(std::move(source), BlankScenePolicy::allow);
  return FrameRenderer(get_default_renderer(), scene, 1)
      .render_frame(evaluate_scene_at_frame(scene, frame));
}

// An odd size puts a pixel's center on the camera's axis.
inline Image render_test_scene(const std::string& keys, const Overrides& overrides = {}) {
  return render_scene(load_scene_from_string(
      R"({"lookat_camera": {"from": [0, 0, 4]}, "image_width": 65, "image_height": 65, )" + keys +
          "}",
      overrides));
}

inline vec3 get_center_pixel(const Image& image) {
  return image.get_row(image.size.y / 2)[image.size.x / 2];
}

}  // namespace animate
