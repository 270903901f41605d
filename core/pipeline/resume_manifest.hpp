#pragma once

#include <span>

#include "core/base/files.hpp"

namespace animate {

// Records which scene and options wrote each frame's files. The manifest has eight bytes for each
// frame number: a hash of the fingerprint and of the files' contents. So processes can share it,
// and a lost or torn entry only means that a frame is rendered again.
class ResumeManifest {
 public:
  ResumeManifest(Path file, uint64_t content_hash);

  void record_frame(int frame, std::span<const std::string> contents) const;

  // Whether `files` still hold what record_frame() was given for this frame.
  bool is_up_to_date(int frame, std::span<const Path> files) const;

 private:
  uint64_t compute_entry_hash(int frame, std::span<const std::string> contents) const;

  Path file_;
  uint64_t fingerprint_;
};

}  // namespace animate
