#include "core/report/results.hpp"

#include <algorithm>
#include <format>

namespace animate {
namespace {

constexpr std::string_view error_label = "error";

}  // namespace

Verdict CaseResult::get_verdict() const {
  Verdict case_verdict = frames.empty() ? Verdict::fail : Verdict::rendered;
  for (const FrameResult& frame : frames) case_verdict = std::max(case_verdict, frame.verdict);
  return case_verdict;
}

std::string CaseResult::format_summary() const {
  const Verdict case_verdict = get_verdict();
  const auto has_case_verdict_message = [&](const FrameResult& frame) {
    return frame.verdict == case_verdict && !frame.message.empty();
  };
  const auto first = std::ranges::find_if(frames, has_case_verdict_message);
  if (first == frames.end()) return case_message;
  std::string text = frames.size() == 1 || first->label == error_label
                         ? first->message
                         : std::format("{}: {}", first->label, first->message);
  if (const auto count = std::count_if(first, frames.end(), has_case_verdict_message); count > 1) {
    text += std::format("; and {} more of {} frames", count - 1, frames.size());
  }
  return case_message.empty() ? text : std::format("{}; {}", text, case_message);
}

void CaseResult::add_error(std::string cause) {
  std::erase_if(frames, [](const FrameResult& frame) { return frame.label.empty(); });
  frames.insert(
      frames.begin(),
      {.label = std::string(error_label), .verdict = Verdict::error, .message = std::move(cause)});
}

void CaseResult::append_message(std::string_view message) {
  if (!case_message.empty()) case_message += "; ";
  case_message += message;
}

size_t count_errors(std::span<const CaseResult> results) {
  return std::ranges::count(results, Verdict::error, &CaseResult::get_verdict);
}

Score compute_score(std::span<const CaseResult> results) {
  Score score;
  for (const CaseResult& result : results) {
    const Verdict verdict = result.get_verdict();
    if (verdict == Verdict::pass) score.earned += result.max_points;
    if (verdict != Verdict::inconclusive && verdict != Verdict::error) {
      score.possible += result.max_points;
    }
  }
  return score;
}

}  // namespace animate
