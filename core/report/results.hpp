#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "core/image/compare.hpp"

namespace animate {

// Ordered by severity. `rendered` marks a frame that was not compared with a reference.
enum class Verdict { rendered, pass, inconclusive, missing, fail, error };

inline std::string_view get_verdict_name(Verdict verdict) {
  constexpr std::array<std::string_view, 6> names{"rendered", "pass", "inconclusive",
                                                  "missing",  "fail", "error"};
  return names[static_cast<size_t>(verdict)];
}

// Paths relative to the report directory, as serialized: empty for an absent image.
struct ReportImagePaths {
  std::string expected;
  std::string actual;
  std::string heatmap;
};

struct FrameResult {
  std::string label;  // "frame 19", or a file's name
  Verdict verdict = Verdict::fail;
  std::string message;
  int64_t differing_pixel_count = 0;
  int max_difference = 0;
  ivec2 max_difference_position{0};
  ReportImagePaths image_paths;
  bool is_reference_updated = false;
};

struct CaseResult {
  std::string name;
  std::string submission;  // only when grading
  std::vector<FrameResult> frames;
  std::string case_message;  // applies to the whole case
  double max_points = 1;
  double seconds = 0;

  // Returns the most severe frame verdict, or `fail` if there are no frames.
  Verdict get_verdict() const;
  bool is_failure() const { return get_verdict() >= Verdict::missing; }
  // Joins the message of the first most severe frame with the case's own message.
  std::string format_summary() const;

  // Gives the case the verdict `error`, and discards frames that have no result (no label).
  void add_error(std::string cause);
  void append_message(std::string_view message);
};

// Returns the number of cases with the verdict `error`.
size_t count_errors(std::span<const CaseResult> results);

// Inconclusive cases and errors, which say nothing about the submission, are excluded from both
// sums.
struct Score {
  double earned = 0;
  double possible = 0;
};
Score compute_score(std::span<const CaseResult> results);

}  // namespace animate
