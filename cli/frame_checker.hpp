#pragma once

#include "cli/command_context.hpp"
#include "core/pipeline/render_job.hpp"

namespace animate::cli {

// Compares a render job's frames with --reference, and adds them to the --report.
class FrameChecker {
 public:
  // With an empty `reference_path`, frames are only added to the report. Throws InputError if it is
  // one file and `job` has several frames.
  FrameChecker(const RenderJob& job, Path reference_path, CommandContext& context);

  void register_inputs(OutputCollisionChecker& checker) const;
  // Thread-safe for distinct indices.
  void compare_frame(size_t selection_index, const Image& image);
  // Call it after the last frame. If all frames are selected, each reference beyond the scene's end
  // is a failure.
  void check_extra_references();
  // The frames that were compared, which are not all if the job failed.
  const CaseResult& get_result() const { return result_; }

 private:
  Path get_reference_path(int frame) const;

  const RenderJob& job_;
  Path reference_path_;
  CommandContext& context_;
  bool is_reference_directory_;
  CaseResult result_;
};

}  // namespace animate::cli
