#include "cli/command_context.hpp"
#include "core/base/error.hpp"
#include "core/base/strings.hpp"
#include "core/regression/regression.hpp"
#include "core/report/earlier_output.hpp"

namespace animate::cli {
namespace {

void list_changed_files(const std::string& action, std::span<const Path> files,
                        CommandContext& context) {
  context.json_result[action] = JsonOutput::array();
  for (const Path& file : files) {
    context.print_message(std::format("{} {}", action, file.string()));
    context.json_result[action].push_back(file.string());
  }
}

}  // namespace

ExitCode run_test(const TestOptions& options, CommandContext& context) {
  if (options.update && is_existing_directory(options.suite_path)) {
    throw InputError(
        options.suite_path,
        "--update takes only a suite file, so that a course's images are never overwritten");
  }
  const TestSuite suite = context.load_suite_and_start_device(options.suite_path);
  Renderer& renderer = context.get_renderer();
  OutputCollisionChecker checker;
  register_suite_inputs(suite, !options.update, checker);
  for (const TestCase& test : suite.cases) {
    for (const int frame : options.update ? test.frames : std::vector<int>()) {
      checker.register_output(test.get_reference_path(frame));
    }
  }
  context.register_outputs(checker,
                           {options.junit_path, get_reference_manifest_path(options.suite_path)});
  check_junit_overwritable(options.junit_path);

  const RegressionRun run =
      run_regression(suite, options.update, renderer, context.get_report(), context.timings);
  if (!options.junit_path.empty()) {
    write_file(options.junit_path, format_junit_xml(options.suite_path.string(), run.results));
  }
  if (options.update) {
    list_changed_files("updated", run.updated, context);
    list_changed_files("removed", run.removed, context);
  }
  const ExitCode code = context.report_results(options.suite_path.string(), run.results);
  context.json_result["device"] = renderer.get_device_description();
  if (suite.cases.empty()) {
    context.print_message(
        std::format("{}: there are no cases to test", options.suite_path.string()), true);
  }
  context.print_message(std::format(
      "{} of {} passed{} in {:.2f} s on {}", context.json_result["passed"].get<size_t>(),
      suite.cases.size(),
      options.update ? std::format(", {} updated,", format_count(run.updated.size(), "reference"))
                     : "",
      context.stopwatch.get_elapsed_seconds(), renderer.get_device_description()));
  return code;
}

}  // namespace animate::cli
