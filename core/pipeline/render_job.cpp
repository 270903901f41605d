#include "core/pipeline/render_job.hpp"

#include <algorithm>
#include <format>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/strings.hpp"
#include "core/evaluation/prepare_scene.hpp"
#include "core/image/decode.hpp"
#include "core/io/scene_json/load_scene.hpp"
#include "core/pipeline/video.hpp"

namespace animate {
namespace {

FrameSelection select_scene_frames(const Scene& scene, const std::string& frames) {
  try {
    return parse_frame_selection(frames, scene.frame_count);
  } catch (const UnlocatedInputError& error) {
    throw InputError(scene.file, "--frames " + frames, error.what());
  }
}

OutputFormats get_output_formats(const RenderJobOptions& options, OutputPathPattern::Kind kind) {
  return {options.dumps, !options.no_images && kind != OutputPathPattern::Kind::video};
}

Rgba8 get_background_color(const Scene& scene) {
  return {round(clamp(scene.background, 0.F, 1.F) * 255.F), 255};
}

}  // namespace

RenderJob::RenderJob(const Path& scene_path, const Overrides& overrides,
                     const RenderJobOptions& options, const OutputPathPattern& output_pattern,
                     Renderer* renderer)
    : options_(options),
      output_pattern_(output_pattern),
      renderer_(renderer),
      scene_(load_scene(scene_path, overrides)),
      selection_(select_scene_frames(scene_, options.frames)),
      writer_(scene_, output_pattern, get_output_formats(options, output_pattern.get_kind()),
              renderer,
              options.resume || output_pattern.get_kind() == OutputPathPattern::Kind::directory ||
                  output_pattern.get_kind() == OutputPathPattern::Kind::pattern) {
  if (output_pattern.get_kind() == OutputPathPattern::Kind::single_image && !options.no_images) {
    require_single_frame("--out", "use a directory or shot_####.png");
  }
}

void RenderJob::require_single_frame(std::string_view option, std::string_view remedy) const {
  if (get_frames().size() <= 1) return;
  throw InputError(scene_.file,
                   std::format("{} is one PNG, but {} are selected; add --frames last, or {}",
                               option, format_count(get_frames().size(), "frame"), remedy));
}

void RenderJob::register_inputs(OutputCollisionChecker& checker) const {
  for (const Path& file : scene_.load_info.input_files) checker.register_input(file);
}

void RenderJob::register_outputs(OutputCollisionChecker& checker, bool has_other_jobs) const {
  if (has_video_output()) checker.register_output(get_output_path());
  for (const int frame : get_frames()) {
    for (const Path& file : writer_.get_output_paths(frame)) {
      checker.register_output(file, has_other_jobs);
    }
  }
}

void RenderJob::prepare_rendering() {
  if (get_frames().empty() || !(options_.needs_renderer() || options_.dumps.camera)) return;
  // Geometry passes do not depend on the lighting, which may be what makes an image blank.
  prepared_scene_ = prepare_scene(
      scene_, options_.no_images ? BlankScenePolicy::allow : BlankScenePolicy::reject);
}

bool RenderJob::has_video_output() const {
  return output_pattern_.get_kind() == OutputPathPattern::Kind::video && !options_.no_images &&
         !get_frames().empty();
}

std::vector<int> RenderJob::filter_up_to_date_frames(const RenderJobCallbacks& callbacks) const {
  constexpr int skipped_frame = -1;
  std::vector<int> frames = get_frames();
  parallel_for_tasks(frames.size(), [&](size_t index) {
    if (!writer_.is_frame_up_to_date(frames[index])) return;
    if (callbacks.on_image) callbacks.on_image(index, read_png(get_image_path(frames[index])));
    frames[index] = skipped_frame;
    callbacks.on_frame_completed();
  });
  std::erase(frames, skipped_frame);
  return frames;
}

void RenderJob::render_frames(const RenderJobCallbacks& callbacks, StageTimings& timings) {
  const std::vector<int> frames =
      options_.resume ? filter_up_to_date_frames(callbacks) : get_frames();
  skipped_count_ = get_frames().size() - frames.size();
  FrameCallbacks frame_callbacks{[&](const RenderedFrame& frame) {
    writer_.write_frame(frame, timings);
    if (callbacks.on_image) {
      const auto selected = std::ranges::lower_bound(get_frames(), frame.evaluated_scene.frame);
      callbacks.on_image(selected - get_frames().begin(), frame.image);
    }
    callbacks.on_frame_completed();
  }};
  std::optional<VideoWriter> video;
  if (has_video_output()) {
    video.emplace(get_output_path(),
                  VideoFormat{scene_.image_size, scene_.video_fps,
                              scene_.render_settings.transparent, get_background_color(scene_)});
    frame_callbacks.on_frame_ordered = [&](const RenderedFrame& frame) {
      timings.measure_stage(StageTimings::write, [&] { video->write_frame(frame.image); });
    };
  }
  std::optional<FrameRenderer> frame_renderer;
  const PreparedScene* prepared_scene = prepared_scene_ ? &*prepared_scene_ : nullptr;
  if (prepared_scene != nullptr && renderer_ != nullptr) {
    frame_renderer.emplace(*renderer_, *prepared_scene, frames.size());
  }
  const FramePasses passes{.color = !options_.no_images,
                           .geometry = options_.dumps.has_geometry_pass(),
                           .camera_scene = options_.dumps.camera ? prepared_scene : nullptr};
  run_frame_pipeline(get_scene(), frames, frame_renderer ? &*frame_renderer : nullptr,
                     frame_callbacks, timings, passes);
  if (video) video->commit_file();
}

Path RenderJob::get_output_path() const {
  if (has_video_output()) return output_pattern_.get_video_path(selection_.part);
  const Path& directory = output_pattern_.get_directory();
  return options_.no_images && !directory.empty() ? directory : options_.output_path;
}

}  // namespace animate
