#include "core/grading/grading.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/grading/image_grader.hpp"
#include "core/grading/submission.hpp"
#include "core/grading/submission_matcher.hpp"
#include "core/regression/frame_comparison.hpp"

namespace animate {
namespace {

std::string describe_missing_image(const CandidateList& list, const TestCase& test_case) {
  std::string message = "no image is named after " + test_case.name;
  if (test_case.frames.size() > 1) message += " and this frame's number";
  if (!list.candidates.empty()) {
    const Candidate& excluded = list.candidates[0];
    message += std::format(", except {}, which is a {} from the handout", excluded.file->path,
                           excluded.origin == ImageOrigin::texture ? "texture" : "reference");
  }
  if (list.similar_file != nullptr) {
    message += std::format("; {} was not opened", list.similar_file->path);
  }
  return message;
}

FrameResult grade_candidates(const CandidateList& list, ExpectedCase& expected_case, int frame,
                             HtmlReport* report) {
  const std::string label = format_frame_label(frame);
  if (list.candidates.empty() || list.candidates[0].origin >= ImageOrigin::reference) {
    return {.label = label,
            .verdict = Verdict::missing,
            .message = describe_missing_image(list, expected_case.get_test_case())};
  }
  const auto grade_candidate = [&](const Candidate& candidate, HtmlReport* target) {
    const auto png = candidate.file->read_bytes();
    if (!png) return FrameResult{.label = label, .message = png.error()};
    FrameResult result = grade_image(*png, expected_case, frame, target);
    if (candidate.origin == ImageOrigin::undetermined && result.verdict == Verdict::pass) {
      result.verdict = Verdict::inconclusive;
      result.message = candidate.file->path +
                       " is identical to the reference, and may have come with the handout";
    }
    return result;
  };
  const Candidate& selected = list.candidates[0];
  FrameResult result = grade_candidate(selected, report);
  for (const Candidate& other : std::span(list.candidates).subspan(1)) {
    result.message +=
        std::format("{}ambiguous file names: {} was graded, and {} would be \"{}\"",
                    result.message.empty() ? "" : "; ", selected.file->path, other.file->path,
                    get_verdict_name(grade_candidate(other, nullptr).verdict));
  }
  return result;
}

// Grades one case for all submissions. An InputError is the case's fault, not a student's, so it is
// recorded and not propagated. Thread-safe.
class CaseGrader {
 public:
  // `first_list_index` is the index of the case's first frame in SubmissionMatcher's result.
  CaseGrader(const TestCase& test_case, size_t first_list_index)
      : test_case_(test_case), first_list_index_(first_list_index), error_(test_case.load_error) {}

  // Reads the references and simulates up to the last frame, so that an error does not depend on
  // which images are submitted.
  void prepare_case(GradingContext& context) {
    run_unless_failed(
        [&] { expected_case_ = std::make_unique<ExpectedCase>(test_case_, context); });
  }

  CaseResult grade_frames(std::span<const CandidateList> lists, HtmlReport* report) {
    CaseResult result{.name = test_case_.name, .max_points = test_case_.max_points};
    run_unless_failed([&] {
      for (size_t i = 0; i < test_case_.frames.size(); ++i) {
        result.frames.push_back(grade_candidates(lists[first_list_index_ + i], *expected_case_,
                                                 test_case_.frames[i], report));
      }
    });
    return result;
  }

  std::optional<std::string> get_error() {
    const std::scoped_lock lock(mutex_);
    return error_;
  }

  void append_warnings(std::vector<std::string>& warnings) {
    run_unless_failed([&] {
      const std::optional<int> frame = expected_case_->get_first_chaotic_frame();
      if (!frame) return;
      warnings.push_back(
          std::format("{}: frame {} is chaotic; the last frame that can be graded strictly is {}",
                      test_case_.name, *frame, expected_case_->find_stable_frame(*frame)));
    });
  }

 private:
  void run_unless_failed(std::function_ref<void()> action) {
    if (get_error()) return;
    try {
      action();
    } catch (const InputError& error) {
      const std::scoped_lock lock(mutex_);
      if (!error_) error_ = error.what();
    }
  }

  const TestCase& test_case_;
  size_t first_list_index_;
  std::unique_ptr<ExpectedCase> expected_case_;
  std::mutex mutex_;  // guards error_
  std::optional<std::string> error_;
};

}  // namespace

Grades grade_submissions(const TestSuite& suite, const std::vector<Path>& submissions,
                         Renderer& renderer, HtmlReport* report) {
  if (suite.cases.empty()) throw InputError(suite.path, "the suite has no cases");
  for (const Path& submission : submissions) {
    if (!path_exists(submission)) throw InputError(submission, "there is no such directory or zip");
  }
  const std::vector<std::string> names = make_unique_submission_names(submissions);
  const size_t case_count = suite.cases.size();
  const SubmissionMatcher matcher(suite);
  GradingContext context(renderer);
  std::deque<CaseGrader> graders;
  for (size_t frame_count = 0; const TestCase& test_case : suite.cases) {
    graders.emplace_back(test_case, frame_count);
    frame_count += test_case.frames.size();
  }
  parallel_for_tasks(case_count, [&](size_t index) { graders[index].prepare_case(context); });

  Grades grades{.results = std::vector<CaseResult>(submissions.size() * case_count)};
  std::vector<std::string> read_errors(submissions.size());
  parallel_for_tasks(submissions.size(), [&](size_t index) {
    const Submission submission = list_submission(submissions[index]);
    const std::vector<CandidateList> lists = matcher.match_files(submission);
    read_errors[index] = submission.read_error;
    for (size_t offset = 0; offset < case_count; ++offset) {
      // Each thread starts at a different case, to avoid blocking on the same simulation.
      const size_t case_index = (index + offset) % case_count;
      CaseResult& result = grades.results[index * case_count + case_index];
      result = graders[case_index].grade_frames(lists, report);
      result.submission = names[index];
      if (result.is_failure()) result.case_message = submission.read_error;
    }
  });

  for (size_t case_index = 0; case_index < case_count; ++case_index) {
    graders[case_index].append_warnings(grades.warnings);
    const std::optional<std::string> error = graders[case_index].get_error();
    if (!error) continue;
    grades.case_errors.push_back(std::format("{}: {}", suite.cases[case_index].name, *error));
    for (size_t index = case_index; index < grades.results.size(); index += case_count) {
      grades.results[index].frames = {{.verdict = Verdict::error, .message = *error}};
      grades.results[index].case_message.clear();
    }
  }
  for (size_t index = 0; index < submissions.size(); ++index) {
    if (read_errors[index].empty()) continue;
    grades.warnings.push_back(std::format("{}: {}", names[index], read_errors[index]));
  }
  return grades;
}

}  // namespace animate
