#include "core/grading/submission.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/base/strings.hpp"
#include "core/grading/submission_path.hpp"
#include "core/grading/submission_zip.hpp"

namespace animate {
namespace {

namespace fs = std::filesystem;

bool is_candidate_path(const std::string& path) {
  const std::string lowercase_path = '/' + to_lowercase(path);
  return !lowercase_path.ends_with(".check.png") && !lowercase_path.contains("/__macosx/") &&
         !lowercase_path.contains("/._");
}

void list_directory_files(const Path& directory, Submission& submission) {
  const Path root = get_canonical_path(directory);
  double file_count = 0;
  for (const auto& entry :
       fs::recursive_directory_iterator(root, fs::directory_options::skip_permission_denied)) {
    limits::max_submission_file_count.check_value(++file_count);
    std::error_code ignored_error;
    if (!entry.is_regular_file(ignored_error)) continue;
    const Path target = entry.is_symlink() ? get_canonical_path(entry.path()) : entry.path();
    if (!is_candidate_path(target.filename())) continue;
    submission.files.push_back(
        {.path = decode_path(entry.path().lexically_relative(root).native()),
         .byte_count = entry.file_size(ignored_error),
         .identity = get_file_identity(target),
         .is_external_symlink = *target.lexically_relative(root).begin() == "..",
         .reader = [file = target.string()] {
           limits::max_submission_image_bytes.check_value(
               static_cast<double>(get_readable_file_size(file)));
           return read_file(file);
         }});
  }
}

}  // namespace

std::optional<FileIdentity> get_file_identity(const Path& file) {
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

std::expected<std::string, std::string> SubmittedFile::read_bytes() const {
  try {
    return reader();
  } catch (const UnlocatedInputError& error) {
    return std::unexpected(error.what());
  }
}

Submission list_submission(const Path& path) {
  Submission submission;
  try {
    is_existing_directory(path) ? list_directory_files(path, submission)
                                : list_zip_files(path, submission);
  } catch (const UnlocatedInputError& error) {
    submission.read_error = error.what();
  } catch (const fs::filesystem_error& error) {
    submission.read_error = error.code().message();
  }
  std::erase_if(submission.files,
                [](const SubmittedFile& file) { return !is_candidate_path(file.path); });
  std::ranges::stable_sort(submission.files, {}, &SubmittedFile::path);
  return submission;
}

}  // namespace animate
