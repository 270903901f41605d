#include <oneapi/tbb/task_arena.h>

#include "core/base/error.hpp"
#include "core/image/compare.hpp"
#include "core/pipeline/frame_loop.hpp"
#include "core/render/draw_list_builder.hpp"
#include "tests/render/render_helpers.hpp"

namespace animate {
namespace {

TEST_CASE("GpuExecutor returns each concurrent frame's own pixels", "[opengl]") {
  const std::string supersampling_factor = GENERATE("1", "2");
  constexpr int thread_count = 8;
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, thread_count);
  const std::vector<int> frames = is_sanitized
                                      ? std::vector{0, 1, 2, 3, 4}
                                      : std::vector{0, 1, 2, 3, 5, 8, 13, 14, 15, 16, 17, 21};
  for (const Path& file : list_files(get_example_scene_path(""), ".json")) {
    const PreparedScene scene =
        prepare_scene(load_scene(file, {{"/resolution", "90"},
                                        {"/image_samples", supersampling_factor},
                                        {"/animation/length", std::to_string(frames.back() + 1)}}));
    FrameRenderer frame_renderer(get_gpu_mode_renderer(), scene, frames.size());
    std::vector<RenderedFrame> results(frames.size());
    const auto store_frame = [&](const RenderedFrame& frame) {
      results[frame.selection_index] = frame;
    };
    StageTimings timings;
    tbb::task_arena(thread_count).execute([&] {
      run_frame_pipeline(scene, frames, &frame_renderer, {store_frame}, timings);
    });
    for (const RenderedFrame& frame : results) {
      CAPTURE(file, supersampling_factor, frame.selection_index);
      CHECK(count_differing_pixels(render_unoptimized(scene, frame.evaluated_scene), frame.image) ==
            0);
    }
  }
}

TEST_CASE("GpuExecutor rethrows an error of the context's thread in the caller", "[opengl]") {
  const PreparedScene scene = prepare_scene(
      load_scene_from_string(R"({"surfaces": [{}], "lights": "auto", "resolution": 16})"));
  RenderResources resources;
  const FramePlan plan = plan_color_frame({.scene = &scene}, resources);
  const Tile oversized_tile{.viewport = {ivec2(0), ivec2(1 << 20, 1)},
                            .scissor = {ivec2(0), ivec2(1)}};
  RenderTargets targets{Image(scene.image_size, Rgba8(0))};
  gl::Device device("auto");
  gl::SerialExecutor context_thread;
  std::optional<gl::GpuExecutor> executor;
  context_thread.submit([&] { executor.emplace(device.create_context(), context_thread); }).get();
  CHECK_THROWS_AS(executor.value().render_tile({plan, oversized_tile}, targets), EnvironmentError);
  context_thread.submit([&] { executor.reset(); }).get();
}

}  // namespace
}  // namespace animate
