#pragma once

#include "cli/options.hpp"
#include "core/pipeline/output_path.hpp"
#include "core/pipeline/stage_timings.hpp"
#include "core/regression/suite.hpp"
#include "core/render/renderer.hpp"
#include "core/report/html_report.hpp"
#include "core/report/result_formats.hpp"

namespace animate::cli {

// State that all commands share: common options, outputs and the renderer.
class CommandContext {
 public:
  // Invalidates an earlier run's report at the --report path.
  explicit CommandContext(CommonOptions common);

  // Starts the device in the background the first time. --device overrides `suite_device`, which
  // overrides ANIMATE_DEVICE.
  Renderer& get_renderer(const std::optional<std::string>& suite_device = std::nullopt);
  // Starts the suite's device, while its scenes load.
  TestSuite load_suite_and_start_device(const Path& path);
  // Null without --report.
  HtmlReport* get_report() { return report_ ? &*report_ : nullptr; }
  // Registers the report's page, and those of `files` that are not empty.
  void register_outputs(OutputCollisionChecker& checker, std::initializer_list<Path> files);

  // Prints a human-readable line. --json and --quiet suppress it, unless `is_failure`.
  void print_message(std::string_view line, bool is_failure = false) const;
  // Prints to standard error, also with --json or --quiet.
  void print_warnings(std::span<const std::string> warnings);

  // Prints each case, writes the report, and adds the cases to the JSON result. A case with the
  // verdict `error` goes to standard error, and makes the exit code `bad_input`.
  ExitCode report_results(std::string_view title, std::span<const CaseResult> results);
  void write_report(std::string_view title, std::span<const CaseResult> results,
                    std::span<const std::string> warnings);

  // Prints the statistics and the JSON result, if requested.
  void print_final_output(ExitCode code);

  const CommonOptions options;
  const Stopwatch stopwatch;
  StageTimings timings;
  JsonOutput json_result = JsonOutput::object();

 private:
  std::unique_ptr<Renderer> renderer_;
  std::string fallback_warning_;  // set by a rendering thread
  std::optional<HtmlReport> report_;
};

// Leaves a write failure in the stream's error flag. std::println would throw instead, and a closed
// pipe must not abort rendering.
void print_line(std::FILE* stream, std::string_view line);

ExitCode run_render(const RenderOptions& options, CommandContext& context);
ExitCode run_compare(const CompareOptions& options, CommandContext& context);
ExitCode run_test(const TestOptions& options, CommandContext& context);
ExitCode run_grade(const GradeOptions& options, CommandContext& context);
ExitCode run_info(const InfoOptions& options, CommandContext& context);
ExitCode run_devices(CommandContext& context);
ExitCode run_schema();

}  // namespace animate::cli
