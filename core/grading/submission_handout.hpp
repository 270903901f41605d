#pragma once

#include <map>
#include <set>
#include <span>

#include "core/grading/submission.hpp"
#include "core/regression/suite.hpp"

namespace animate {

// Where a submitted image came from, in order of preference for grading.
enum class ImageOrigin {
  student,
  overwritten_handout,  // has the path of a reference or texture, but other contents
  undetermined,         // identical to a reference, with evidence for both origins
  reference,
  texture,
};

// Recognizes the suite's references and textures in a submission. A correct image can be identical
// to its reference, so a reference is recognized by its contents together with its location.
class HandoutIndex {
 public:
  // Skips unreadable files.
  explicit HandoutIndex(const TestSuite& suite);

  // Returns the origin of each of `images`, which are files of `submission`.
  std::vector<ImageOrigin> classify_images(const Submission& submission,
                                           std::span<const SubmittedFile* const> images) const;

 private:
  // Paths are folded, here and in the members.
  struct ReturnedFiles {
    std::set<Path> suite_directories;
    std::set<Path> scene_directories;
  };

  void add_reference(const Path& reference, const TestCase& test_case, const Path& suite_directory);
  std::optional<uint64_t> hash_handout_file(const Path& file);
  ReturnedFiles find_returned_files(const Submission& submission) const;
  // Returns nullopt without reading `file` if no file of the handout has its size.
  std::optional<uint64_t> hash_submitted_file(const SubmittedFile& file) const;
  bool has_reference_path(const Path& path, const ReturnedFiles& returned) const;
  bool may_be_moved_reference(const Path& path, const ReturnedFiles& returned) const;

  std::set<uint64_t> byte_counts_;
  std::set<uint64_t> reference_hashes_;
  std::set<uint64_t> texture_hashes_;
  std::set<FileIdentity> reference_identities_;
  std::optional<uint64_t> suite_hash_;
  Path suite_name_;
  std::set<Path> scene_names_;
  std::set<Path> reference_names_;
  std::set<Path> reference_names_beside_scenes_;
  std::set<Path> reference_directories_;  // suffixes that an output directory would not have
  std::set<Path> texture_paths_;          // suffixes: the directory name and the file name
  // Each reference, and the suite's directory, relative to their common ancestor.
  std::map<Path, Path> suite_directory_by_reference_;
};

}  // namespace animate
