#include "core/report/grade_formats.hpp"

#include <format>
#include <ranges>

#include "core/base/strings.hpp"
#include "core/report/result_formats.hpp"

namespace animate {
namespace {

constexpr std::string_view grades_csv_header = "submission,case,verdict,points,out_of,note\n";

std::string escape_csv_field(std::string text) {
  // Prevents formula injection in spreadsheets.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char character : text) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

JsonOutput make_gradescope_test(const CaseResult& result, const std::string& name_prefix) {
  const Score score = compute_score({&result, 1});
  const std::string summary = result.format_summary();
  JsonOutput test{
      {"name", name_prefix + result.name + (needs_review(result) ? " (needs review)" : "")},
      {"name_format", "text"},
      {"score", score.earned},
      {"max_score", score.possible},
      {"output", std::format("{}{}{}", get_verdict_name(result.get_verdict()),
                             summary.empty() ? "" : ": ", summary)},
      {"output_format", "text"}};
  // Gradescope has only these two statuses.
  if (needs_review(result)) {
    test["tags"] = JsonOutput::array({"needs review"});
  } else {
    test["status"] = result.is_failure() ? "failed" : "passed";
  }
  return test;
}

}  // namespace

std::string replace_invalid_utf8(std::string_view text) {
  return JsonOutput::parse(serialize_json(text));
}

bool needs_review(const CaseResult& result) {
  const Verdict verdict = result.get_verdict();
  return verdict == Verdict::inconclusive || verdict == Verdict::error;
}

SubmissionScore compute_submission_score(std::span<const CaseResult> results) {
  SubmissionScore score{.graded = compute_score(results)};
  auto& [graded, scaled, review_count] = score;
  for (const CaseResult& result : results) {
    scaled.possible += result.max_points;
    if (needs_review(result)) ++review_count;
  }
  scaled.earned = graded.earned == graded.possible
                      ? scaled.possible
                      : graded.earned * (scaled.possible / graded.possible);
  return score;
}

std::string format_submission_score(const SubmissionScore& score) {
  std::string text = std::format("{:g} of {:g} points", score.scaled.earned, score.scaled.possible);
  if (score.review_count == 0) return text;
  return std::format(
      "{} ({}; {} to review)", text,
      score.graded.possible > 0
          ? std::format("rescaled from {:g} of {:g}", score.graded.earned, score.graded.possible)
          : "provisional, as no points could be graded",
      format_count(score.review_count, "case"));
}

std::string format_grades_csv(std::span<const CaseResult> results) {
  std::string csv(grades_csv_header);
  for (const CaseResult& result : results) {
    const Score score = compute_score({&result, 1});
    csv += std::format("{},{},{},{:g},{:g},{}\n", escape_csv_field(result.submission),
                       escape_csv_field(result.name), get_verdict_name(result.get_verdict()),
                       score.earned, score.possible, escape_csv_field(result.format_summary()));
  }
  return replace_invalid_utf8(csv);
}

std::string format_gradescope_json(std::span<const CaseResult> results,
                                   std::span<const std::string> warnings) {
  const bool has_multiple_submissions =
      !results.empty() && results.front().submission != results.back().submission;
  const auto has_same_submission = [](const CaseResult& first, const CaseResult& second) {
    return first.submission == second.submission;
  };
  JsonOutput tests = JsonOutput::array();
  std::vector<std::string> output_lines;
  double total_score = 0;
  size_t review_count = 0;
  for (const auto submission_results : results | std::views::chunk_by(has_same_submission)) {
    const std::string prefix =
        has_multiple_submissions ? submission_results.front().submission + ": " : "";
    const SubmissionScore score = compute_submission_score(submission_results);
    total_score += score.scaled.earned;
    review_count += score.review_count;
    if (score.review_count > 0) output_lines.push_back(prefix + format_submission_score(score));
    for (const CaseResult& result : submission_results) {
      tests.push_back(make_gradescope_test(result, prefix));
    }
  }
  output_lines.append_range(warnings);
  // The top-level score overrides the sum of the tests' scores.
  return serialize_json({{"score", total_score},
                         {"output", join_strings(output_lines, "\n")},
                         {"output_format", "text"},
                         {"extra_data", {{"needs_review", review_count > 0}}},
                         {"tests", tests}},
                        2) +
         '\n';
}

bool is_grades_output(std::string_view text) {
  if (text.starts_with(grades_csv_header)) return true;
  const JsonOutput json = JsonOutput::parse(text, nullptr, false);
  return json.contains("score") && json.contains("tests");
}

}  // namespace animate
