#include "cli/command_context.hpp"

#include <algorithm>
#include <tuple>

#include "cli/backend_selection.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/render/device_selector.hpp"

namespace animate::cli {
namespace {

std::string read_default_device() {
  const char* value = std::getenv("ANIMATE_DEVICE");
  try {
    return value == nullptr || *value == 0 ? "auto" : parse_device_selector(value);
  } catch (const UnlocatedInputError& error) {
    throw InputError(std::format("ANIMATE_DEVICE: {}", error.what()));
  }
}

}  // namespace

void print_line(std::FILE* stream, std::string_view line) {
  // Names from users' files must not inject terminal control sequences.
  std::string text(line);
  std::ranges::replace_if(
      text, [](unsigned char character) { return character < ' ' && character != '\n'; }, '?');
  text += '\n';
  std::ignore = std::fwrite(text.data(), 1, text.size(), stream);
  std::ignore = std::fflush(stream);
}

CommandContext::CommandContext(CommonOptions common) : options(std::move(common)) {
  if (!options.report_path.empty()) report_.emplace(options.report_path);
}

Renderer& CommandContext::get_renderer(const std::optional<std::string>& suite_device) {
  if (renderer_) return *renderer_;
  const std::optional<std::string>& device = options.device ? options.device : suite_device;
  renderer_ =
      create_renderer(device ? *device : read_default_device(), [this](std::string_view cause) {
        fallback_warning_ = std::format(
            "no OpenGL device works, so --device cpu is used; select it to avoid this "
            "warning.\n{}",
            cause);
        print_line(stderr, "warning: " + fallback_warning_);
      });
  return *renderer_;
}

TestSuite CommandContext::load_suite_and_start_device(const Path& path) {
  TestSuite suite = timings.measure_stage(StageTimings::load, [&] {
    return load_suite(path, options.overrides, options.tolerance,
                      [&](const std::optional<std::string>& device) { get_renderer(device); });
  });
  print_warnings(suite.warnings);
  return suite;
}

void CommandContext::register_outputs(OutputCollisionChecker& checker,
                                      std::initializer_list<Path> files) {
  if (report_) {
    checker.register_output(report_->get_index_path());
    report_->check_index_overwritable();
  }
  for (const Path& file : files) {
    if (file.empty()) continue;
    // As in `--csv class/*.zip`, where the name was forgotten.
    if (get_lowercase_extension(file) == ".zip" || get_lowercase_extension(file) == ".png" ||
        is_existing_directory(file)) {
      throw InputError(
          file, "results are not written to a zip, a PNG or a directory; name a file for them");
    }
    checker.register_output(file);
  }
}

void CommandContext::print_message(std::string_view line, bool is_failure) const {
  if (!options.json && !options.quiet) return print_line(stdout, line);
  if (is_failure) print_line(stderr, line);
}

void CommandContext::print_warnings(std::span<const std::string> warnings) {
  for (const std::string& warning : warnings) {
    json_result["warnings"].push_back(warning);
    print_line(stderr, "warning: " + warning);
  }
}

ExitCode CommandContext::report_results(std::string_view title,
                                        std::span<const CaseResult> results) {
  for (const CaseResult& result : results) {
    const Verdict verdict = result.get_verdict();
    const std::string summary = result.format_summary();
    const std::string line = result.name + (summary.empty() ? "" : ": ") + summary;
    if (verdict == Verdict::error) {
      print_line(stderr, "ERROR   " + line);
      json_result.emplace("error", summary);
    } else if (verdict != Verdict::rendered) {
      print_message((result.is_failure() ? "FAIL    " : "pass    ") + line, result.is_failure());
    }
  }
  const size_t error_count = count_errors(results);
  const size_t failure_count = std::ranges::count_if(results, &CaseResult::is_failure);
  json_result.update({{"passed", results.size() - failure_count},
                      {"failed", failure_count - error_count},
                      {"errors", error_count},
                      {"cases", convert_results_to_json(results)}});
  write_report(title, results, {});
  if (error_count > 0) return ExitCode::bad_input;
  return failure_count > 0 || results.empty() ? ExitCode::images_differ : ExitCode::success;
}

void CommandContext::write_report(std::string_view title, std::span<const CaseResult> results,
                                  std::span<const std::string> warnings) {
  if (!report_) return;
  report_->write_index(title, results, warnings);
  print_message(std::format("Report: {}", report_->get_index_path().string()));
}

void CommandContext::print_final_output(ExitCode code) {
  if (!fallback_warning_.empty()) json_result["warnings"].push_back(fallback_warning_);
  json_result.update({{"ok", code == ExitCode::success},
                      {"exit_code", static_cast<int>(code)},
                      {"seconds", stopwatch.get_elapsed_seconds()}});
  if (options.show_stats) {
    std::string table =
        std::format("Seconds by stage, summed over {} threads:", get_thread_count());
    for (size_t stage = 0; stage < StageTimings::names.size(); ++stage) {
      json_result["stats"][std::string(StageTimings::names[stage])] = timings.seconds[stage].load();
      table += std::format("\n  {:<10}{:8.3f}", StageTimings::names[stage],
                           timings.seconds[stage].load());
    }
    if (!options.json) {
      print_line(stdout, std::format("{}\n  {:<10}{:8.3f}", table, "wall clock",
                                     stopwatch.get_elapsed_seconds()));
    }
  }
  if (options.json) print_line(stdout, serialize_json(json_result, 2));
}

}  // namespace animate::cli
