#pragma once

#include <map>
#include <set>

#include "core/grading/submission_handout.hpp"

namespace animate {

struct Candidate {
  const SubmittedFile* file = nullptr;
  ImageOrigin origin = ImageOrigin::student;
  int64_t frame_distance = 0;  // between the number in the file name and the expected frame
};

// The files of a submission that best match one expected frame. They all have the same origin.
struct CandidateList {
  std::vector<Candidate> candidates;            // ordered by directory depth, then by path
  const SubmittedFile* similar_file = nullptr;  // a possibly misnamed file, for the message
};

// Matches the files of a submission to the suite's expected frames by file name.
class SubmissionMatcher {
 public:
  explicit SubmissionMatcher(const TestSuite& suite);

  // Returns one list per frame of each case. The lists point into `submission`.
  std::vector<CandidateList> match_files(const Submission& submission) const;

 private:
  struct ExpectedFrame {
    int frame;
    std::string case_name;  // folded
  };
  // The indices into expected_frames_ that a name refers to.
  struct NameBinding {
    bool is_case_name = false;
    std::vector<size_t> unambiguous_indices;          // the frame number is optional
    std::multimap<int64_t, size_t> indices_by_frame;  // the frame number is required
  };
  // The empty name maps to a nested zip, which may contain any case's image.
  using FileByName = std::map<std::string_view, const SubmittedFile*>;

  // Returns (expected frame index, distance in frames) for each frame that the file name matches.
  std::vector<std::pair<size_t, int64_t>> find_matching_frames(const Path& folded_path) const;
  void record_similar_file(std::string_view folded_path, const SubmittedFile& file,
                           FileByName& similar_files) const;

  HandoutIndex handout_;
  std::vector<ExpectedFrame> expected_frames_;
  std::map<std::string, NameBinding, std::less<>> bindings_;
  std::set<size_t> name_lengths_;
};

}  // namespace animate
