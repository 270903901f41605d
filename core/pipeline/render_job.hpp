#pragma once

#include <functional>

#include "core/io/scene_json/overrides.hpp"
#include "core/pipeline/frame_writer.hpp"

namespace animate {

struct RenderJobOptions {
  std::string frames = "all";  // for parse_frame_selection()
  Path output_path = "frames";
  DumpFormats dumps;
  bool no_images = false;
  bool resume = false;

  bool needs_renderer() const { return !no_images || dumps.has_geometry_pass(); }
};

// Both are called concurrently, once per selected frame, including the frames that are resumed.
struct RenderJobCallbacks {
  std::function<void(size_t selection_index, const Image& image)> on_image;  // optional
  std::function<void()> on_frame_completed;
};

// Renders the selected frames of one scene to files.
class RenderJob {
 public:
  // Loads the scene and validates `options` against it, without writing. `renderer` is null unless
  // `options` needs it. It, `options` and `output_pattern` must outlive the job.
  RenderJob(const Path& scene_path, const Overrides& overrides, const RenderJobOptions& options,
            const OutputPathPattern& output_pattern, Renderer* renderer);
  RenderJob(const RenderJob&) = delete;
  RenderJob& operator=(const RenderJob&) = delete;

  // Throws InputError if several frames are selected, naming `option` and suggesting `remedy`.
  void require_single_frame(std::string_view option, std::string_view remedy) const;
  void register_inputs(OutputCollisionChecker& checker) const;
  void register_outputs(OutputCollisionChecker& checker, bool has_other_jobs) const;

  // Computes automatic framing, which may simulate. Must precede render_frames().
  void prepare_rendering();
  void render_frames(const RenderJobCallbacks& callbacks, StageTimings& timings);

  // After prepare_rendering(), it includes the warnings of that step.
  const Scene& get_scene() const { return prepared_scene_ ? *prepared_scene_ : scene_; }
  const OutputPathPattern& get_output_pattern() const { return output_pattern_; }
  const std::vector<int>& get_frames() const { return selection_.frames; }
  size_t get_skipped_count() const { return skipped_count_; }
  Path get_output_path() const;
  Path get_image_path(int frame) const {
    return output_pattern_.get_image_path(scene_.file, frame);
  }

 private:
  bool has_video_output() const;
  std::vector<int> filter_up_to_date_frames(const RenderJobCallbacks& callbacks) const;

  const RenderJobOptions& options_;
  const OutputPathPattern& output_pattern_;
  Renderer* renderer_;
  Scene scene_;
  std::optional<PreparedScene> prepared_scene_;  // only if the output depends on the camera
  FrameSelection selection_;
  FrameWriter writer_;
  size_t skipped_count_ = 0;
};

}  // namespace animate
