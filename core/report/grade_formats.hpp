#pragma once

#include <span>

#include "core/report/results.hpp"

namespace animate {

// Replaces each invalid sequence with U+FFFD.
std::string replace_invalid_utf8(std::string_view text);

// Whether the case is left out of the score: it is inconclusive, or could not be graded.
bool needs_review(const CaseResult& result);

// The score of one submission.
struct SubmissionScore {
  Score graded;  // over the cases that need no review
  Score scaled;  // the same fraction of all points; all of them if no points were graded
  size_t review_count = 0;
};
SubmissionScore compute_submission_score(std::span<const CaseResult> results);
// "3 of 4 points", followed by the rescaling if there was any.
std::string format_submission_score(const SubmissionScore& score);

// The results of each submission must be contiguous.
std::string format_grades_csv(std::span<const CaseResult> results);
std::string format_gradescope_json(std::span<const CaseResult> results,
                                   std::span<const std::string> warnings);

// Whether `text` is an output of format_grades_csv or format_gradescope_json.
bool is_grades_output(std::string_view text);

}  // namespace animate
