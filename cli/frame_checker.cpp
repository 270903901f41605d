#include "cli/frame_checker.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "core/regression/frame_comparison.hpp"

namespace animate::cli {

FrameChecker::FrameChecker(const RenderJob& job, Path reference_path, CommandContext& context)
    : job_(job),
      reference_path_(std::move(reference_path)),
      context_(context),
      is_reference_directory_(is_existing_directory(reference_path_)),
      result_{.name = job.get_scene().file.stem().string()} {
  if (!reference_path_.empty() && !is_reference_directory_) {
    job.require_single_frame("--reference", "give a directory");
  }
  result_.frames.resize(job.get_frames().size());
}

Path FrameChecker::get_reference_path(int frame) const {
  if (!is_reference_directory_) return reference_path_;
  const Path same_name = reference_path_ / job_.get_image_path(frame).filename();
  return path_exists(same_name)
             ? same_name
             : reference_path_ / (format_frame_stem(job_.get_scene().file, frame) + ".png");
}

void FrameChecker::register_inputs(OutputCollisionChecker& checker) const {
  if (reference_path_.empty()) return;
  for (const int frame : job_.get_frames()) {
    checker.register_input(get_reference_path(frame));
    // A frame must not become its own reference either.
    if (is_reference_directory_) {
      checker.register_input(reference_path_ / job_.get_image_path(frame).filename());
    }
  }
}

void FrameChecker::compare_frame(size_t selection_index, const Image& image) {
  const int frame = job_.get_frames()[selection_index];
  result_.frames[selection_index] =
      context_.timings.measure_stage(StageTimings::compare, [&]() -> FrameResult {
        if (reference_path_.empty()) {
          return {.label = format_frame_label(frame),
                  .verdict = Verdict::rendered,
                  .image_paths = context_.get_report()->add_comparison(nullptr, &image, 0)};
        }
        return compare_with_reference_file(format_frame_label(frame), get_reference_path(frame),
                                           image, context_.options.tolerance,
                                           context_.get_report());
      });
}

void FrameChecker::check_extra_references() {
  const Scene& scene = job_.get_scene();
  if (!is_reference_directory_ || std::ssize(job_.get_frames()) < scene.frame_count) return;
  // The two naming schemes of get_reference_path(). Other files may belong to other scenes.
  const OutputPathPattern default_pattern(reference_path_);
  for (const Path& file : list_files(reference_path_, ".png")) {
    if (std::max(job_.get_output_pattern().parse_frame_number(scene.file, file),
                 default_pattern.parse_frame_number(scene.file, file)) < scene.frame_count) {
      continue;
    }
    result_.frames.push_back(
        {.label = file.filename().string(),
         .message = std::format(
             "the scene ends before this extra reference; delete {} if that is intended",
             file.string())});
  }
}

}  // namespace animate::cli
