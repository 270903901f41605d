#include "core/grading/submission_matcher.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/base/strings.hpp"
#include "core/grading/submission_path.hpp"

namespace animate {
namespace {

// Returns the lowercase stem without suffixes that file managers and scripts add: "wave.json.png",
// "wave (1).png", "wave - Copy.png".
std::string normalize_stem(const Path& file) {
  std::string stem = to_lowercase(file.stem().string());
  if (const size_t parenthesis_index = stem.rfind(" (");
      stem.ends_with(')') && parenthesis_index != std::string::npos) {
    stem.erase(parenthesis_index);
  }
  for (const std::string_view suffix : {" - copy", " copy", ".png", ".json"}) {
    if (stem.ends_with(suffix)) stem.erase(stem.size() - suffix.size());
  }
  return stem;
}

// Parses "_0019", "-frame19" or "_key00019". Returns -1 for an empty suffix, and nullopt for an
// unrecognized one.
std::optional<int64_t> parse_frame_suffix(std::string_view suffix) {
  if (suffix.empty()) return -1;
  const size_t digit_offset = suffix.find_last_not_of("0123456789") + 1;
  std::string token(suffix.substr(0, digit_offset));
  std::erase_if(token, [](char character) { return std::string_view("_-. ").contains(character); });
  const bool is_frame_prefix = token.empty() || token == "key" || token == "frame" || token == "f";
  return digit_offset > 0 && is_frame_prefix ? parse_integer(suffix.substr(digit_offset))
                                             : std::nullopt;
}

// Retains the best candidates. Only those with the same origin and frame distance compete.
void add_candidate(const Candidate& candidate, std::vector<Candidate>& candidates) {
  constexpr size_t max_candidate_count = 3;
  const auto get_rank = [](const Candidate& entry) {
    return std::pair(entry.origin, entry.frame_distance);
  };
  if (!candidates.empty()) {
    if (get_rank(candidate) > get_rank(candidates[0])) return;
    if (get_rank(candidate) < get_rank(candidates[0])) candidates.clear();
  }
  candidates.push_back(candidate);
  std::ranges::sort(candidates, {}, [](const Candidate& entry) {
    return std::pair(std::ranges::count(entry.file->path, '/'), std::string_view(entry.file->path));
  });
  candidates.resize(std::min(candidates.size(), max_candidate_count));
}

}  // namespace

SubmissionMatcher::SubmissionMatcher(const TestSuite& suite) : handout_(suite) {
  std::map<std::string, int> scene_use_counts;
  for (const TestCase& test_case : suite.cases) {
    // A case without frames still reserves its name: "wave2.png" is not frame 2 of "wave".
    const std::string name = fold_path(test_case.name);
    bindings_[name].is_case_name = true;
    name_lengths_.insert(name.size());
    ++scene_use_counts[fold_path(test_case.scene.file.stem())];
  }
  for (const TestCase& test_case : suite.cases) {
    const std::string name = fold_path(test_case.name);
    const std::string stem = fold_path(test_case.scene.file.stem());
    for (const int frame : test_case.frames) {
      const auto bind_name = [&](NameBinding& binding, bool is_ambiguous) {
        if (is_ambiguous || test_case.frames.size() > 1) {
          binding.indices_by_frame.emplace(frame, expected_frames_.size());
        } else {
          binding.unambiguous_indices.push_back(expected_frames_.size());
        }
      };
      bind_name(bindings_[name], false);
      // The scene's stem is accepted as an alias of the case name.
      if (stem != name) {
        bind_name(bindings_[stem], scene_use_counts[stem] > 1 || bindings_[stem].is_case_name);
      }
      expected_frames_.push_back({frame, name});
    }
  }
}

std::vector<std::pair<size_t, int64_t>> SubmissionMatcher::find_matching_frames(
    const Path& folded_path) const {
  std::vector<std::pair<size_t, int64_t>> matches;
  if (folded_path.extension() != ".png") return matches;
  for (const std::string& stem : {folded_path.stem().string(), normalize_stem(folded_path)}) {
    // Longest-prefix match.
    for (size_t length = stem.size(); length > 0; --length) {
      const auto binding = bindings_.find(std::string_view(stem).substr(0, length));
      if (binding == bindings_.end()) continue;
      const auto frame = parse_frame_suffix(std::string_view(stem).substr(length));
      if (!frame) continue;
      for (const size_t index : binding->second.unambiguous_indices) {
        matches.emplace_back(index,
                             *frame < 0 ? 0 : std::abs(*frame - expected_frames_[index].frame));
      }
      const auto [first, last] = binding->second.indices_by_frame.equal_range(*frame);
      for (auto entry = first; entry != last; ++entry) matches.emplace_back(entry->second, 0);
      return matches;
    }
  }
  return matches;
}

void SubmissionMatcher::record_similar_file(std::string_view folded_path, const SubmittedFile& file,
                                            FileByName& similar_files) const {
  if (folded_path.ends_with(".zip")) similar_files.emplace("", &file);
  if (!folded_path.ends_with(".png") && !folded_path.ends_with(".jpg") &&
      !folded_path.ends_with(".jpeg")) {
    return;
  }
  for (const size_t length : name_lengths_) {
    for (size_t offset = 0; offset + length <= folded_path.size(); ++offset) {
      const auto binding = bindings_.find(folded_path.substr(offset, length));
      if (binding != bindings_.end()) similar_files.emplace(binding->first, &file);
    }
  }
}

std::vector<CandidateList> SubmissionMatcher::match_files(const Submission& submission) const {
  std::vector<const SubmittedFile*> images;
  std::vector<std::vector<std::pair<size_t, int64_t>>> matches_by_image;
  FileByName similar_files;
  for (const SubmittedFile& file : submission.files) {
    const std::string folded_path = fold_path(file.path);
    auto matches = find_matching_frames(folded_path);
    if (matches.empty()) {
      record_similar_file(folded_path, file, similar_files);
    } else {
      images.push_back(&file);
      matches_by_image.push_back(std::move(matches));
    }
  }
  const std::vector<ImageOrigin> origins = handout_.classify_images(submission, images);
  std::vector<CandidateList> lists(expected_frames_.size());
  for (size_t i = 0; i < images.size(); ++i) {
    for (const auto& [index, frame_distance] : matches_by_image[i]) {
      add_candidate({images[i], origins[i], frame_distance}, lists[index].candidates);
    }
  }
  for (size_t index = 0; index < lists.size(); ++index) {
    auto similar = similar_files.find(expected_frames_[index].case_name);
    if (similar == similar_files.end()) similar = similar_files.find("");
    if (similar != similar_files.end()) lists[index].similar_file = similar->second;
  }
  return lists;
}

}  // namespace animate
