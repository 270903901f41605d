#pragma once

#include <optional>
#include <set>

#include "core/base/files.hpp"
#include "core/pipeline/frame_selection.hpp"

namespace animate {

// "<scene stem>_0019", the default name prefix of each of a frame's files.
std::string format_frame_stem(const Path& scene, int frame);

// The parsed value of --out.
class OutputPathPattern {
 public:
  enum class Kind { directory, pattern, single_image, video };

  // Throws UnlocatedInputError for a name that looks like a file of another format.
  explicit OutputPathPattern(const Path& path);

  Kind get_kind() const { return kind_; }
  const Path& get_directory() const { return directory_; }
  Path get_image_path(const Path& scene, int frame) const;
  // The inverse of get_image_path(), for a file in any directory.
  std::optional<int> parse_frame_number(const Path& scene, const Path& file) const;
  Path get_video_path(const std::optional<FramePartition>& part) const;

 private:
  Kind kind_ = Kind::directory;
  Path directory_;
  std::string name_;    // or the part of it before the number
  std::string suffix_;  // after the number
  size_t digit_count_ = 0;
};

// Rejects, before any work, outputs that would replace an input or each other.
class OutputCollisionChecker {
 public:
  void register_input(const Path& input);
  // Throws InputError. The path is stored only if `can_collide` with a later output.
  void register_output(const Path& output, bool can_collide = true);

 private:
  std::string get_cached_canonical_path(const Path& file);

  std::set<std::string> inputs_;
  std::set<std::string> outputs_;
  Path cached_directory_ = "/";
  Path cached_canonical_directory_ = "/";
};

}  // namespace animate
