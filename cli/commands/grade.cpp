#include <format>

#include "cli/command_context.hpp"
#include "core/base/error.hpp"
#include "core/base/strings.hpp"
#include "core/grading/grading.hpp"
#include "core/report/earlier_output.hpp"
#include "core/report/grade_formats.hpp"

namespace animate::cli {
namespace {

void print_submission(std::span<const CaseResult> results, CommandContext& context) {
  const SubmissionScore score = compute_submission_score(results);
  context.json_result["submissions"].push_back({{"name", results[0].submission},
                                                {"points", score.graded.earned},
                                                {"out_of", score.graded.possible},
                                                {"scaled_points", score.scaled.earned},
                                                {"scaled_out_of", score.scaled.possible},
                                                {"needs_review", score.review_count > 0}});
  size_t width = 0;
  for (const CaseResult& result : results) width = std::max(width, result.name.size());
  std::string table = std::format("{}: {}", results[0].submission, format_submission_score(score));
  for (const CaseResult& result : results) {
    table += std::format(std::dynamic_format("\n  {:<{}}  {:<12}  {}"), result.name, width,
                         get_verdict_name(result.get_verdict()), result.format_summary());
    table.erase(table.find_last_not_of(' ') + 1);
  }
  context.print_message(table);
}

}  // namespace

ExitCode run_grade(const GradeOptions& options, CommandContext& context) {
  // Before the suite is loaded, which can fail.
  for (const Path& file : {options.csv_path, options.gradescope_path}) {
    if (const std::error_code error = remove_earlier_grades(file)) {
      throw EnvironmentError(std::format("cannot remove {}: {}", file.string(), error.message()));
    }
  }
  const TestSuite suite = context.load_suite_and_start_device(options.suite_path);
  Renderer& renderer = context.get_renderer();
  OutputCollisionChecker checker;
  register_suite_inputs(suite, true, checker);
  for (const Path& submission : options.submission_paths) checker.register_input(submission);
  context.register_outputs(checker, {options.csv_path, options.gradescope_path});

  const Grades grades = context.timings.measure_stage(StageTimings::compare, [&] {
    return grade_submissions(suite, options.submission_paths, renderer, context.get_report());
  });
  if (!options.csv_path.empty()) write_file(options.csv_path, format_grades_csv(grades.results));
  if (!options.gradescope_path.empty()) {
    write_file(options.gradescope_path, format_gradescope_json(grades.results, grades.warnings));
  }
  for (size_t first_index = 0; first_index < grades.results.size();
       first_index += suite.cases.size()) {
    print_submission(std::span(grades.results).subspan(first_index, suite.cases.size()), context);
  }
  for (const std::string& warning : grades.warnings) context.print_message("Note: " + warning);
  context.json_result.update(
      {{"notices", grades.warnings}, {"cases", convert_results_to_json(grades.results)}});
  context.write_report(std::format("Grades for {}", options.suite_path.string()), grades.results,
                       grades.warnings);
  context.print_message(std::format("{} graded in {:.2f} s",
                                    format_count(options.submission_paths.size(), "submission"),
                                    context.stopwatch.get_elapsed_seconds()));
  if (!grades.case_errors.empty()) {
    throw InputError(std::format("{} could not be graded:\n  {}",
                                 format_count(grades.case_errors.size(), "case"),
                                 join_strings(grades.case_errors, "\n  ")));
  }
  return ExitCode::success;
}

}  // namespace animate::cli
