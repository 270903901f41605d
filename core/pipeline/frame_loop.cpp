#include "core/pipeline/frame_loop.hpp"

#include <oneapi/tbb/parallel_pipeline.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <limits>
#include <mutex>

#include "core/base/parallel.hpp"
#include "core/base/resource_limits.hpp"
#include "core/evaluation/evaluate_scene.hpp"

namespace animate {
namespace {

size_t compute_max_frames_in_flight(const Scene& scene, const FramePasses& passes) {
  // An image, its bytes without alpha, its filtered rows and their compressed copy; then the
  // geometry buffers and their files.
  const double bytes_per_frame =
      (passes.geometry ? 52.0 : 12.0) * scene.image_size.x * scene.image_size.y;
  const double memory_limited_count =
      get_thread_count() * (memory_bytes_per_thread / bytes_per_frame);
  return static_cast<size_t>(std::clamp(memory_limited_count, 1.0, 2.0 * get_thread_count()));
}

struct FrameTask {
  size_t selection_index = 0;
  SimulationState state;
};

// Holds the exception of the earliest frame that failed. An exception that left a stage would
// cancel the pipeline, which drops earlier frames and leaks those in flight. Thread-safe.
class DeferredFrameError {
 public:
  bool has_error() const { return failed_index_ != no_index; }

  // Does nothing if this frame or an earlier one has failed.
  void run_stage(size_t selection_index, std::function_ref<void()> stage) {
    if (selection_index >= failed_index_) return;
    try {
      stage();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (selection_index >= failed_index_) return;
      failed_index_ = selection_index;
      exception_ = std::current_exception();
    }
  }

  // Precondition: no stage is running.
  void rethrow_error() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  static constexpr size_t no_index = std::numeric_limits<size_t>::max();

  std::mutex mutex_;  // serializes the writes
  std::atomic<size_t> failed_index_ = no_index;
  std::exception_ptr exception_;
};

}  // namespace

void run_frame_pipeline(const Scene& scene, std::span<const int> frames,
                        FrameRenderer* frame_renderer, const FrameCallbacks& callbacks,
                        StageTimings& timings, const FramePasses& passes) {
  if (frames.empty()) return;
  const PreparedScene* prepared_scene =
      frame_renderer != nullptr ? &frame_renderer->get_scene() : passes.camera_scene;
  const auto simulator = prepared_scene != nullptr ? prepared_scene->simulation
                                                   : std::make_shared<SimulationCache>(scene);

  size_t next_index = 0;
  DeferredFrameError error;
  const auto simulate = [&](tbb::flow_control& flow) {
    FrameTask task{next_index++};
    if (task.selection_index >= frames.size() || error.has_error()) {
      flow.stop();
      return task;
    }
    error.run_stage(task.selection_index, [&] {
      task.state = timings.measure_stage(StageTimings::simulate, [&] {
        return simulator->simulate_to_frame(frames[task.selection_index]);
      });
    });
    return task;
  };
  const EvaluationMode mode =
      prepared_scene != nullptr ? EvaluationMode::render : EvaluationMode::positions_only;
  const auto render_frame = [&](SimulationState state, RenderedFrame& frame) {
    frame.evaluated_scene = timings.measure_stage(
        StageTimings::pose, [&] { return evaluate_scene(scene, std::move(state), mode); });
    if (passes.camera_scene != nullptr) {
      frame.camera = evaluate_camera(*passes.camera_scene, frame.evaluated_scene);
    }
    if (frame_renderer != nullptr) {
      timings.measure_stage(StageTimings::draw, [&] {
        if (passes.color) frame.image = frame_renderer->render_frame(frame.evaluated_scene);
        if (passes.geometry) {
          frame.geometry = frame_renderer->render_geometry(frame.evaluated_scene);
        }
      });
    }
    callbacks.on_frame_parallel(frame);
  };
  const auto run_task = [&](FrameTask task) {
    RenderedFrame frame{task.selection_index};
    error.run_stage(task.selection_index, [&] { render_frame(std::move(task.state), frame); });
    return frame;
  };
  const auto stages =
      tbb::make_filter<void, FrameTask>(tbb::filter_mode::serial_in_order, simulate) &
      tbb::make_filter<FrameTask, RenderedFrame>(tbb::filter_mode::parallel, run_task);
  const auto deliver_frame = [&](const RenderedFrame& frame) {
    if (!callbacks.on_frame_ordered) return;
    error.run_stage(frame.selection_index, [&] { callbacks.on_frame_ordered(frame); });
  };
  const auto delivery_mode =
      callbacks.on_frame_ordered ? tbb::filter_mode::serial_in_order : tbb::filter_mode::parallel;
  // Its own context, so that a failure elsewhere cannot end this loop early without an error.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_pipeline(
      compute_max_frames_in_flight(scene, passes),
      stages & tbb::make_filter<RenderedFrame, void>(delivery_mode, deliver_frame), context);
  error.rethrow_error();
}

}  // namespace animate
