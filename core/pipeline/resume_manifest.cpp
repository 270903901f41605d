#include "core/pipeline/resume_manifest.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "core/base/file_descriptor.hpp"
#include "core/base/hash.hpp"
#include "core/pipeline/output_revision.hpp"

namespace animate {
namespace {

off_t get_entry_offset(int frame) {
  return frame * off_t{sizeof(uint64_t)};
}

}  // namespace

ResumeManifest::ResumeManifest(Path file, uint64_t content_hash)
    : file_(std::move(file)), fingerprint_(content_hash + output_revision) {}

uint64_t ResumeManifest::compute_entry_hash(int frame,
                                            std::span<const std::string> contents) const {
  uint64_t hash = hash_bytes(std::to_string(frame), fingerprint_);
  for (const std::string& bytes : contents) hash = hash_bytes(bytes, hash);
  return hash;
}

void ResumeManifest::record_frame(int frame, std::span<const std::string> contents) const {
  const uint64_t entry = compute_entry_hash(frame, contents);
  const FileDescriptor manifest(
      ::open(file_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666));
  // The frame itself is safe, so failing to record it is no reason to stop.
  [[maybe_unused]] const ssize_t written =
      ::pwrite(manifest.get(), &entry, sizeof entry, get_entry_offset(frame));
}

bool ResumeManifest::is_up_to_date(int frame, std::span<const Path> files) const {
  const FileDescriptor manifest(::open(file_.c_str(), O_RDONLY | O_CLOEXEC));
  uint64_t entry = 0;
  if (::pread(manifest.get(), &entry, sizeof entry, get_entry_offset(frame)) != sizeof entry) {
    return false;
  }
  std::vector<std::string> contents;
  try {
    for (const Path& file : files) contents.push_back(read_file(file));
  } catch (const UnlocatedInputError&) {
    return false;
  }
  return entry == compute_entry_hash(frame, contents);
}

}  // namespace animate
