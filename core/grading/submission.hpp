#pragma once

#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <utility>

#include "core/base/files.hpp"

namespace animate {

// Device and inode numbers, which all symbolic and hard links to a file share.
using FileIdentity = std::pair<uint64_t, uint64_t>;
std::optional<FileIdentity> get_file_identity(const Path& file);

struct SubmittedFile {
  std::string path;                      // relative to the submission, in UTF-8
  std::optional<uint64_t> byte_count;    // as declared by a zip header, so untrusted
  std::optional<FileIdentity> identity;  // absent in a zip
  bool is_external_symlink = false;      // its target is outside the submission
  std::function<std::string()> reader;   // throws UnlocatedInputError

  // Returns the cause if the file is corrupt or exceeds the size limit.
  std::expected<std::string, std::string> read_bytes() const;
};

struct Submission {
  std::vector<SubmittedFile> files;  // sorted by path
  std::string read_error;            // the first one, if any; `files` has what could be listed
};

// Lists the candidate files of a directory or zip, without reading or extracting them.
Submission list_submission(const Path& path);

// Returns the shortest unique path suffix of each submission, without ".zip" where unambiguous.
std::vector<std::string> make_unique_submission_names(const std::vector<Path>& submissions);

}  // namespace animate
