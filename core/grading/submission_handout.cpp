#include "core/grading/submission_handout.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/base/strings.hpp"
#include "core/grading/submission_path.hpp"

namespace animate {
namespace {

// Conventional directory names, in the singular.
constexpr auto reference_keywords =
    std::to_array<std::string_view>({"key", "ref", "reference", "expected", "golden", "baseline"});
constexpr auto output_keywords = std::to_array<std::string_view>(
    {"out", "output", "build", "bin", "src", "render", "rendered", "result", "frame", "image",
     "img", "my", "mine", "own", "work", "student", "submission"});

bool contains_keyword(std::string text, std::span<const std::string_view> keywords) {
  std::ranges::replace_if(text, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  return std::ranges::any_of(split_string(text, ' '), [&](std::string_view word) {
    return std::ranges::contains(keywords, word.substr(0, word.size() - word.ends_with('s')));
  });
}

// Whether predicate(prefix, suffix) holds for any split of `path` with a nonempty suffix.
bool has_matching_split(const Path& path,
                        std::function_ref<bool(const Path&, const Path&)> predicate) {
  constexpr int max_suffix_depth = 32;  // keeps the cost linear in the length of the path
  Path prefix = path;
  Path suffix;
  for (int depth = 0; depth < max_suffix_depth && prefix.has_filename(); ++depth) {
    suffix = suffix.empty() ? prefix.filename() : prefix.filename() / suffix;
    prefix = prefix.parent_path();
    if (predicate(prefix, suffix)) return true;
  }
  return false;
}

bool has_suffix_in(const Path& path, const std::set<Path>& suffixes) {
  return has_matching_split(
      path, [&](const Path&, const Path& suffix) { return suffixes.contains(suffix); });
}

// Symbolic links are not resolved: a student's copy has the layout that the suite spells out.
Path get_folded_absolute_path(const Path& file) {
  return fold_path(std::filesystem::absolute(file).lexically_normal());
}

}  // namespace

HandoutIndex::HandoutIndex(const TestSuite& suite) {
  if (!suite.is_course_directory) {
    suite_name_ = fold_path(suite.path.filename());
    suite_hash_ = hash_handout_file(suite.path);
  }
  const Path suite_directory =
      get_folded_absolute_path(suite.is_course_directory ? suite.path / "" : suite.path)
          .parent_path();
  std::set<Path> textures;
  for (const TestCase& test_case : suite.cases) {
    scene_names_.insert(fold_path(test_case.scene.file.filename()));
    for (const int frame : test_case.frames) {
      add_reference(test_case.get_reference_path(frame), test_case, suite_directory);
    }
    for (const Path& file : test_case.scene.load_info.input_files) {
      if (get_lowercase_extension(file) != ".png" || !textures.insert(file).second) continue;
      if (const auto hash = hash_handout_file(file)) texture_hashes_.insert(*hash);
      const Path path = get_folded_absolute_path(file);
      texture_paths_.insert(path.parent_path().filename() / path.filename());
    }
  }
}

std::optional<uint64_t> HandoutIndex::hash_handout_file(const Path& file) {
  try {
    const std::string bytes = read_file(file);
    byte_counts_.insert(bytes.size());
    return hash_bytes(bytes);
  } catch (const UnlocatedInputError&) {
    return std::nullopt;  // the case that needs the file reports the error
  }
}

void HandoutIndex::add_reference(const Path& reference, const TestCase& test_case,
                                 const Path& suite_directory) {
  if (const auto hash = hash_handout_file(reference)) reference_hashes_.insert(*hash);
  if (const auto identity = get_file_identity(reference)) reference_identities_.insert(*identity);
  const Path path = get_folded_absolute_path(reference);
  const Path scene = get_folded_absolute_path(test_case.scene.file);
  const auto [reference_suffix, suite_suffix] = std::ranges::mismatch(path, suite_directory);
  const Path relative_path =
      std::ranges::fold_left(reference_suffix, path.end(), Path(), std::divides<>());
  suite_directory_by_reference_[relative_path] =
      std::ranges::fold_left(suite_suffix, suite_directory.end(), Path(), std::divides<>());
  reference_names_.insert(path.filename());
  if (path.parent_path() == scene.parent_path()) {
    reference_names_beside_scenes_.insert(path.filename());
    return;
  }
  // A student may also name a directory after the case, so the suffix must extend past that.
  has_matching_split(relative_path.parent_path(), [&](const Path&, const Path& suffix) {
    const Path name = *suffix.begin();
    if (name == scene.stem() || name == fold_path(test_case.name)) return false;
    reference_directories_.insert(suffix);
    return true;
  });
}

std::optional<uint64_t> HandoutIndex::hash_submitted_file(const SubmittedFile& file) const {
  if (file.byte_count && !byte_counts_.contains(*file.byte_count)) return std::nullopt;
  const auto bytes = file.read_bytes();
  return bytes ? std::optional(hash_bytes(*bytes)) : std::nullopt;
}

HandoutIndex::ReturnedFiles HandoutIndex::find_returned_files(const Submission& submission) const {
  ReturnedFiles returned;
  for (const SubmittedFile& file : submission.files) {
    const Path path = fold_path(file.path);
    if (scene_names_.contains(path.filename())) {
      returned.scene_directories.insert(path.parent_path());
    }
    if (path.filename() == suite_name_ ||
        (suite_hash_ && path.extension() == ".json" && hash_submitted_file(file) == suite_hash_)) {
      returned.suite_directories.insert(path.parent_path());
    }
  }
  return returned;
}

bool HandoutIndex::has_reference_path(const Path& path, const ReturnedFiles& returned) const {
  const auto is_referenced_by_returned_suite = [&](const Path& prefix, const Path& suffix) {
    const auto entry = suite_directory_by_reference_.find(suffix);
    return entry != suite_directory_by_reference_.end() &&
           returned.suite_directories.contains(entry->second.empty() ? prefix
                                                                     : prefix / entry->second);
  };
  // Without the suite file, a directory such as "out" may equally be the student's.
  const std::string directory_name = path.parent_path().filename();
  return has_matching_split(path, is_referenced_by_returned_suite) ||
         (has_suffix_in(path.parent_path(), reference_directories_) &&
          (!contains_keyword(directory_name, output_keywords) ||
           contains_keyword(directory_name, reference_keywords)));
}

bool HandoutIndex::may_be_moved_reference(const Path& path, const ReturnedFiles& returned) const {
  const Path directory = path.parent_path();
  if (reference_names_beside_scenes_.contains(path.filename()) &&
      returned.scene_directories.contains(directory)) {
    return true;
  }
  const bool has_handout_files =
      !returned.suite_directories.empty() || !returned.scene_directories.empty();
  if (has_handout_files && has_suffix_in(directory, reference_directories_)) return true;
  return reference_names_.contains(path.filename()) && !returned.suite_directories.empty() &&
         !directory.empty() && !returned.suite_directories.contains(directory) &&
         !contains_keyword(directory, output_keywords);
}

std::vector<ImageOrigin> HandoutIndex::classify_images(
    const Submission& submission, std::span<const SubmittedFile* const> images) const {
  const ReturnedFiles returned = find_returned_files(submission);
  const auto has_reference_evidence = [&](const SubmittedFile& file, const Path& path) {
    const std::string directory_name = path.parent_path().filename();
    return file.is_external_symlink || has_reference_path(path, returned) ||
           (file.identity && reference_identities_.contains(*file.identity)) ||
           (contains_keyword(directory_name, reference_keywords) &&
            !contains_keyword(directory_name, output_keywords));
  };
  // All files are searched, because a link to a returned reference can have any name.
  std::set<const SubmittedFile*> returned_references;
  std::set<FileIdentity> returned_identities;
  std::set<uint64_t> returned_hashes;
  for (const SubmittedFile& file : submission.files) {
    const Path path = fold_path(file.path);
    if (path.extension() != ".png" || !has_reference_evidence(file, path)) continue;
    const auto hash = hash_submitted_file(file);
    if (!hash || !reference_hashes_.contains(*hash)) continue;
    returned_references.insert(&file);
    returned_hashes.insert(*hash);
    if (file.identity) returned_identities.insert(*file.identity);
  }
  const auto classify_image = [&](const SubmittedFile* file) {
    if (returned_references.contains(file) ||
        (file->identity && returned_identities.contains(*file->identity))) {
      return ImageOrigin::reference;
    }
    const Path path = fold_path(file->path);
    const auto hash = hash_submitted_file(*file);
    if (hash && reference_hashes_.contains(*hash)) {
      // A reference that is present at its own path was not moved.
      return !returned_hashes.contains(*hash) && may_be_moved_reference(path, returned)
                 ? ImageOrigin::undetermined
                 : ImageOrigin::student;
    }
    if (hash && texture_hashes_.contains(*hash)) return ImageOrigin::texture;
    return has_reference_path(path, returned) || has_suffix_in(path, texture_paths_)
               ? ImageOrigin::overwritten_handout
               : ImageOrigin::student;
  };
  return images | std::views::transform(classify_image) | std::ranges::to<std::vector>();
}

}  // namespace animate
