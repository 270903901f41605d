#include <format>
#include <functional>
#include <memory>
#include <optional>

#include "cli/frame_checker.hpp"
#include "cli/progress.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/strings.hpp"

namespace animate::cli {
namespace {

struct SceneTask {
  Path scene_path;
  std::unique_ptr<RenderJob> job;             // null if the scene failed to load
  std::optional<FrameChecker> frame_checker;  // with --reference or --report
  std::optional<std::string> error_message;
};

// Invalid input fails only its own scene. An EnvironmentError would affect all, so it propagates.
void run_task_step(SceneTask& task, std::function_ref<void()> step) {
  if (task.error_message) return;
  try {
    step();
  } catch (const InputError& error) {
    task.error_message = error.what();
  }
}

bool has_frame_checks(const RenderOptions& options, CommandContext& context) {
  return !options.reference_path.empty() || context.get_report() != nullptr;
}

OutputPathPattern parse_output_option(const RenderOptions& options, CommandContext& context) {
  if (options.no_images && has_frame_checks(options, context)) {
    throw InputError("--no-images cannot be combined with --reference or --report");
  }
  if (!options.reference_path.empty() && !path_exists(options.reference_path)) {
    throw InputError(options.reference_path, "--reference: no such file or directory");
  }
  try {
    OutputPathPattern pattern(options.output_path);
    if (options.resume && pattern.get_kind() == OutputPathPattern::Kind::video) {
      throw UnlocatedInputError("a video cannot be resumed; use --resume with PNGs");
    }
    if (options.no_images && pattern.get_kind() == OutputPathPattern::Kind::video) {
      throw UnlocatedInputError("--no-images cannot be combined with video output");
    }
    return pattern;
  } catch (const UnlocatedInputError& error) {
    throw InputError(std::format("--out {}: {}", options.output_path.string(), error.what()));
  }
}

std::vector<SceneTask> load_tasks(const RenderOptions& options, const OutputPathPattern& pattern,
                                  Renderer* renderer, CommandContext& context) {
  std::vector<SceneTask> tasks(options.scene_paths.size());
  parallel_for_tasks(tasks.size(), [&](size_t index) {
    SceneTask& task = tasks[index];
    task.scene_path = options.scene_paths[index];
    const auto load_task = [&] {
      task.job = std::make_unique<RenderJob>(task.scene_path, context.options.overrides, options,
                                             pattern, renderer);
      if (has_frame_checks(options, context) && !task.job->get_frames().empty()) {
        task.frame_checker.emplace(*task.job, options.reference_path, context);
      }
      task.job->prepare_rendering();
    };
    context.timings.measure_stage(StageTimings::load, [&] { run_task_step(task, load_task); });
  });
  return tasks;
}

void check_output_collisions(std::span<const SceneTask> tasks, CommandContext& context) {
  OutputCollisionChecker checker;
  for (const SceneTask& task : tasks) {
    checker.register_input(task.scene_path);
    if (task.job) task.job->register_inputs(checker);
    if (task.frame_checker) task.frame_checker->register_inputs(checker);
  }
  context.register_outputs(checker, {});
  for (const SceneTask& task : tasks) {
    if (!task.error_message) task.job->register_outputs(checker, tasks.size() > 1);
  }
}

// Of the scenes without an error.
size_t count_selected_frames(std::span<const SceneTask> tasks) {
  size_t frame_count = 0;
  for (const SceneTask& task : tasks) {
    if (!task.error_message) frame_count += task.job->get_frames().size();
  }
  return frame_count;
}

void run_tasks(std::span<SceneTask> tasks, CommandContext& context) {
  ProgressReporter progress(count_selected_frames(tasks), context.options.quiet);
  parallel_for_tasks(tasks.size(), [&](size_t index) {
    SceneTask& task = tasks[index];
    run_task_step(task, [&] {
      RenderJobCallbacks callbacks{.on_frame_completed = [&] { progress.increment_completed(); }};
      auto& checker = task.frame_checker;
      if (checker) callbacks.on_image = std::bind_front(&FrameChecker::compare_frame, &*checker);
      task.job->render_frames(callbacks, context.timings);
      if (checker) checker->check_extra_references();
    });
  });
}

ExitCode report_comparisons(std::span<const SceneTask> tasks, const RenderOptions& options,
                            CommandContext& context) {
  std::vector<CaseResult> results;
  for (const SceneTask& task : tasks) {
    if (!task.frame_checker && !task.error_message) continue;
    results.push_back(task.frame_checker ? task.frame_checker->get_result()
                                         : CaseResult{.name = task.scene_path.stem().string()});
    if (task.error_message) results.back().add_error(*task.error_message);
  }
  if (!options.reference_path.empty() && !results.empty()) {
    return context.report_results(std::format("Frames against {}", options.reference_path.string()),
                                  results);
  }
  context.write_report("Rendered frames", results, {});
  return ExitCode::success;
}

std::string format_job_summary(const RenderJob& job, const RenderOptions& options) {
  const std::string name = job.get_scene().file.stem().string();
  if (job.get_frames().empty()) {
    return std::format("{}: part {} is empty, as the scene has only {}", name, options.frames,
                       format_count(job.get_scene().frame_count, "frame"));
  }
  const bool has_output = !options.no_images || options.dumps != DumpFormats();
  const size_t skipped_count = job.get_skipped_count();
  return std::format("{}: {} {}{}", name, format_frame_list(job.get_frames()),
                     has_output ? "to " + job.get_output_path().string() : "animated",
                     skipped_count > 0 ? std::format(" ({} up to date)", skipped_count) : "");
}

JsonOutput make_job_json(const RenderJob& job) {
  const Scene& scene = job.get_scene();
  return {{"scene", scene.file.string()},
          {"out", job.get_output_path().string()},
          {"width", scene.image_size.x},
          {"height", scene.image_size.y},
          {"length", scene.frame_count},
          {"frames", job.get_frames()},
          {"rendered", job.get_frames().size() - job.get_skipped_count()},
          {"skipped", job.get_skipped_count()}};
}

// Prints each scene's summary or error, and adds it to the JSON result. Returns the error count.
size_t report_scenes(std::span<const SceneTask> tasks, const RenderOptions& options,
                     CommandContext& context) {
  std::vector<std::string> error_messages;
  for (const SceneTask& task : tasks) {
    if (task.error_message) {
      error_messages.push_back(*task.error_message);
      // With --reference, report_results() has printed it.
      if (options.reference_path.empty()) print_line(stderr, "animate: " + *task.error_message);
      context.json_result["scenes"].push_back({{"scene", task.scene_path.string()},
                                               {"verdict", get_verdict_name(Verdict::error)},
                                               {"error", *task.error_message}});
      continue;
    }
    context.json_result["scenes"].push_back(make_job_json(*task.job));
    if (tasks.size() > 1) context.print_message(format_job_summary(*task.job, options));
  }
  if (!error_messages.empty()) context.json_result["error"] = join_strings(error_messages, "\n");
  return error_messages.size();
}

}  // namespace

ExitCode run_render(const RenderOptions& options, CommandContext& context) {
  const OutputPathPattern pattern = parse_output_option(options, context);
  // Created first, so that the device initializes while the scenes load.
  Renderer* renderer = options.needs_renderer() ? &context.get_renderer() : nullptr;
  std::vector<SceneTask> tasks = load_tasks(options, pattern, renderer, context);
  for (const SceneTask& task : tasks) {
    if (task.job) context.print_warnings(task.job->get_scene().load_info.warnings);
  }
  check_output_collisions(tasks, context);
  run_tasks(tasks, context);

  const ExitCode code = report_comparisons(tasks, options, context);
  const size_t error_count = report_scenes(tasks, options, context);
  const size_t frame_count = count_selected_frames(tasks);
  context.json_result["frames"] = frame_count;
  if (error_count == tasks.size()) return ExitCode::bad_input;
  std::string summary_line = tasks.size() == 1
                                 ? format_job_summary(*tasks[0].job, options)
                                 : std::format("{} of {} to {}", format_count(frame_count, "frame"),
                                               format_count(tasks.size() - error_count, "scene"),
                                               options.output_path.string());
  if (frame_count > 0) {
    summary_line += std::format(" in {:.2f} s", context.stopwatch.get_elapsed_seconds());
  }
  if (frame_count > 0 && renderer != nullptr) {
    context.json_result["device"] = renderer->get_device_description();
    summary_line += " on " + renderer->get_device_description();
  }
  if (error_count > 0) {
    summary_line += std::format("; {} failed", format_count(error_count, "scene"));
  }
  context.print_message(summary_line);
  return error_count > 0 ? ExitCode::bad_input : code;
}

}  // namespace animate::cli
